import { join } from 'shlex'
import { isWithin, same } from '../arm/ids.ts'
import { fullText, mentions, requestBehind, scenariosAround } from './causes.ts'
import { createdAndPresent } from './created.ts'
import { errorsIn } from './events.ts'
import { isRefusal } from './refusals.ts'
import type { Finding, PhaseName } from './report.ts'
import type { Execution, Trial } from './trial.ts'

const gaveUp = 'Azure created it although Terraform gave up, so the next apply fails with "already exists".'

function orphan(trial: Trial, phase: PhaseName, address: string | undefined, id: string, cause: string): Finding {
  const program = trial.context.program.isTofu() ? 'tofu' : 'terraform'
  const wayOut = `Import it: ${join([program, 'import', address ?? 'ADDRESS', id])}`
  const scenarios = scenariosAround(trial.requests, id)
  return {
    kind: 'orphan',
    phase,
    ...trial.subject.locate(address),
    resourceId: id,
    cause,
    details: [],
    wayOut,
    scenarios,
  }
}

/** The ID that an error's text names best. Resources of different types often share a name, so the type breaks a tie. */
function namedIn(text: string, ids: readonly string[]): string | undefined {
  const squeezed = text.toLowerCase().replaceAll(' ', '')
  const namesType = (id: string): boolean =>
    squeezed.includes(
      id
        .toLowerCase()
        .split('/')
        .at(-2)
        ?.replace(/(ie|e)?s$/, '') ?? '',
    )
  const score = (id: string): number => mentions(text, id) + (namesType(id) ? 0.5 : 0)
  return ids.filter((id) => mentions(text, id) >= 20).sort((a, b) => score(b) - score(a))[0]
}

/** The resources that a failed apply left in Azure and not in state, and those that it found there already. */
export function findOrphans(trial: Trial, phase: PhaseName, run: Execution, before: ReadonlySet<string>): Finding[] {
  const instances = trial.instances()
  const tracked = new Set(instances.flatMap(({ id, address }) => [id.toLowerCase(), address]))
  const errors = errorsIn(run.events).filter(({ address }) => address && !tracked.has(address))
  const untracked = createdAndPresent(trial.engine, run.requests, before).filter((id) => !tracked.has(id.toLowerCase()))

  const named = errors.flatMap((error): Finding[] => {
    const existing = fullText(error).match(/with the ID "([^"]+)" already exists/)?.[1]
    // A write that Azure refused created nothing, whatever other resources its error names.
    const refused = requestBehind(error, run.requests.filter(isRefusal))?.resourceId
    const id =
      existing ??
      namedIn(
        fullText(error),
        untracked.filter((each) => !refused || isWithin(refused, each)),
      )
    if (!id) return []
    const found = orphan(
      trial,
      phase,
      error.address,
      id,
      existing ? 'It exists already, so Terraform will not create it.' : gaveUp,
    )
    const owner = instances.find(
      (instance) => same(instance.id, trial.azureId(id)) && error.address?.includes(`${instance.resource.type}.`),
    )
    if (!owner) return [found]
    return [
      {
        ...found,
        kind: 'error',
        cause: `${owner.address} is the same Azure resource.`,
        wayOut: 'Keep one of the two.',
      },
    ]
  })

  // When the read after a create finds nothing, Terraform's error names no Azure resource.
  const vanished = errors.filter((error) => fullText(error).includes('but now absent'))
  const wasHidden = (id: string): boolean =>
    run.requests.some(
      ({ resourceId, status, scenarios }) => same(resourceId, id) && status === 404 && scenarios.length > 0,
    )
  const hidden = vanished.length > 0 ? untracked.filter(wasHidden) : []
  const address = vanished.length === 1 && hidden.length === 1 ? vanished[0]?.address : undefined
  return [...named, ...hidden.map((id) => orphan(trial, phase, address, id, gaveUp))]
}
