import type { Instance } from '../terraform/state.ts'
import { explainScenarios, scenariosAround } from './causes.ts'
import { createdAndPresent, outermost } from './created.ts'
import type { Finding } from './report.ts'
import type { Execution, Trial } from './trial.ts'

const generalWayOut = 'Delete it by hand, or find out why the provider leaves it: it may still cost money.'

/** What is still there after a destroy of `instances`, apart from the given resources. */
export function leftoverFindings(
  trial: Trial,
  destroy: Execution,
  instances: readonly Instance[],
  givenKeys: ReadonlySet<string>,
): Finding[] {
  const requests = [...(trial.options.start?.requests ?? []), ...trial.requests]
  const addresses = new Map(instances.toReversed().map(({ id, address }) => [id.toLowerCase(), address]))
  return outermost(createdAndPresent(trial.engine, requests, givenKeys)).map((id) => {
    const scenarios = scenariosAround(destroy.requests, id)
    const { details, wayOut = generalWayOut } = explainScenarios(trial.engine, scenarios)
    return {
      kind: 'leftover',
      phase: 'destroy',
      ...trial.subject.locate(addresses.get(id.toLowerCase())),
      resourceId: id,
      cause: `${id} still exists after a successful destroy.`,
      details,
      wayOut,
      scenarios,
    }
  })
}
