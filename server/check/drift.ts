import { isWithin, parseId, type ResourceId, same, topLevelOf } from '../arm/ids.ts'
import { isObject } from '../common/json.ts'
import type { Difference } from '../logs/difference.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import { type AttributeChange, attributeChanges, type ResourceChange } from '../terraform/plan.ts'
import { explainScenarios, scenariosAround } from './causes.ts'
import type { Finding, PhaseName } from './report.ts'
import type { Trial } from './trial.ts'
import { differencesOnTheWire } from './wire.ts'
import { showValue } from './words.ts'

const maxListed = 8
const unknownUntilApply =
  'An argument is not known until apply, as with timestamp() or a value from a resource that changes too.'

function firstFew(lines: string[]): string[] {
  return lines.length > maxListed
    ? [...lines.slice(0, maxListed - 1), `and ${lines.length - maxListed + 1} more`]
    : lines
}

function describeDifferences(changes: AttributeChange[], wire: Difference[], mask: (text: string) => string): string[] {
  const show = (value: unknown): string => showValue(value, mask)
  const inPlan = changes.map(
    ({ path, before, after }) => `${path}: configured ${show(after)}, read back ${show(before)}`,
  )
  const onWire = wire.map(
    ({ path, before, after }) =>
      `${path.replace(/(?<=\[)\/[^\]]*\//g, '')}: sent ${show(before)}, came back ${show(after)}`,
  )
  return [...firstFew(inPlan), ...firstFew(onWire)]
}

/** Whether more than one ID was written within the same top-level resource. */
function hasSeveralWriters(requests: readonly LoggedRequest[], id: ResourceId): boolean {
  const top = topLevelOf(id).id
  const writes = requests.filter(({ method, resourceId = '' }) => method !== 'GET' && isWithin(resourceId, top))
  return new Set(writes.map(({ resourceId }) => resourceId?.toLowerCase())).size > 1
}

function generalWayOut(mayBeShared: boolean): string {
  const advice = 'the value as Azure returns it, or list the attribute in lifecycle.ignore_changes.'
  return mayBeShared
    ? `If two resources manage the same thing, as an inline block and a resource of its own do, keep one. Otherwise write ${advice}`
    : `Write ${advice}`
}

function verbOf([action = '', ...others]: string[]): string {
  if (others.length > 0) return 'replace'
  return action === 'update' ? 'change' : action
}

/** Explains one change of a plan that should have been empty. */
export async function explainDrift(trial: Trial, phase: PhaseName, pending: ResourceChange): Promise<Finding> {
  const { engine, requests, context } = trial
  const { actions, before } = pending.change
  const id = parseId(isObject(before) && typeof before.id === 'string' ? trial.azureId(before.id) : '')
  const changes = before ? attributeChanges(pending) : []
  const write =
    id &&
    requests.findLast(
      ({ method, resourceId, sent, error }) => method === 'PUT' && same(resourceId, id.id) && sent && !error,
    )
  const wire = await differencesOnTheWire(engine, write, changes)
  const scenarios = id ? scenariosAround(requests, id.id) : []
  const explained = explainScenarios(engine, scenarios)
  const finding: Finding = {
    kind: 'never-settles',
    phase,
    ...trial.subject.locate(pending.address),
    resourceId: id?.id,
    cause: `Right after a successful apply, Terraform wants to ${verbOf(actions)} it again.`,
    details: [
      ...describeDifferences(changes, wire, (text) => context.secrets.maskText(text)),
      ...(before && changes.length === 0 ? [unknownUntilApply] : []),
      ...explained.details,
    ],
    wayOut: explained.wayOut ?? generalWayOut(!before || (id !== undefined && hasSeveralWriters(requests, id))),
    scenarios,
  }
  const isUnexplained = scenarios.length === 0 && wire.length === 0 && changes.length > 0
  if (!isUnexplained || !write?.notModelled?.length) return finding
  const wayOut = `${write.type} is only stored, so this may be a gap in Fauxzure and no fault of the configuration.`
  return { ...finding, kind: 'not-implemented', wayOut }
}
