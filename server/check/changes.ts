import { RESOURCES_TABLE } from '../arm/records.ts'
import type { Tables } from '../arm/store/state-format.ts'
import type { Engine } from '../engine/engine.ts'
import { type Change, ChangeLog, resourceEdits } from '../logs/changes.ts'
import type { Difference } from '../logs/difference.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import type { Instance } from '../terraform/state.ts'
import { outermost } from './created.ts'
import type { ChangeItem } from './report.ts'
import { showValue } from './words.ts'

/** Fields that Azure changes with every write. */
const bookkeeping =
  /(^|\.)(etag|provisioningState|systemData\b.*|(last)?(modified|updated|changed)(At|On|Date|Time)\w*)$/i

/** `httpListeners` becomes "http listener". */
function inWords(collection: string): string {
  const words = collection
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .replace(/ collection$/, '')
  return /settings$/.test(words) ? words : words.replace(/ies$/, 'y').replace(/(?<=ss|x)es$|(?<!s)s$/, '')
}

/** `properties.httpListeners[beech].properties.hostName` becomes "http listener beech: hostName". */
function describePath(path: string): { subject: string; isItem: boolean } {
  const items = [...path.matchAll(/(\w+)\[([^\]]*)\]/g)].map(
    ([, collection = '', name = '']) => `${inWords(collection)} ${name.split('/').at(-1)}`,
  )
  const field = path.slice(path.lastIndexOf(']') + 1).replace(/^\.?(properties\.)?/, '')
  return { subject: [items.join(', '), field].filter(Boolean).join(': '), isItem: field === '' }
}

function describeDifference(
  { path, kind, before, after }: Difference,
  mask: (text: string) => string,
): Pick<ChangeItem, 'action' | 'text' | 'destructive'> {
  const { subject, isItem } = describePath(path)
  const values = {
    added: `: ${showValue(after, mask)}`,
    removed: '',
    changed: ` from ${showValue(before, mask)} to ${showValue(after, mask)}`,
  }
  return {
    action: kind,
    text: `${subject} ${kind}${isItem && kind !== 'changed' ? '' : values[kind]}`,
    destructive: isItem && kind === 'removed',
  }
}

/** The net change since `earlier`, whatever steps the provider took to make it. */
function netChanges(engine: Engine, earlier: Tables): Change[] {
  const { store, types } = engine.cloud.core
  const [before, after] = [earlier, store.capture()].map((tables) => tables.get(RESOURCES_TABLE))
  const keys = new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])
  const log = new ChangeLog(types)
  log.record(
    resourceEdits(
      [...keys].map((key) => ({ table: RESOURCES_TABLE, key, before: before?.get(key), after: after?.get(key) })),
    ),
    0,
    undefined,
  )
  return log.list()
}

/** What really changed in Azure, by name. `instances` are those of the old state and the new. */
export function listChanges(
  engine: Engine,
  earlier: Tables,
  requests: readonly LoggedRequest[],
  instances: readonly Instance[],
  mask: (text: string) => string,
): ChangeItem[] {
  // An association has the ID of what it attaches to, and a longer type than that resource's own.
  const byLongestType = instances.toSorted((a, b) => b.resource.type.length - a.resource.type.length)
  const addresses = new Map(byLongestType.map(({ id, address }) => [id.toLowerCase(), address]))
  const about = (id: string): Pick<ChangeItem, 'resourceId' | 'address'> => ({
    resourceId: id,
    address: addresses.get(id.toLowerCase()),
  })
  const whole = (id: string, action: 'created' | 'deleted' | 'replaced'): ChangeItem => {
    const [collection = '', name] = id.split('/').slice(-2)
    return { ...about(id), action, text: `${inWords(collection)} ${name} ${action}`, destructive: action !== 'created' }
  }

  const deleted = requests.flatMap(({ method, resourceId, error }) =>
    method === 'DELETE' && resourceId && !error ? [resourceId] : [],
  )
  const replaced = new Map(
    deleted
      .map((id) => [id.toLowerCase(), id] as const)
      .filter(([key]) => earlier.get(RESOURCES_TABLE)?.has(key) && engine.cloud.get(key)),
  )
  const changes = netChanges(engine, earlier)
  // What Azure makes and removes along with a resource is no news.
  const ownOrOutermost = (action: Change['action']): string[] => {
    const ids = changes.filter((change) => change.action === action).map(({ id }) => id)
    return [...new Set([...outermost(ids), ...ids.filter((id) => addresses.has(id.toLowerCase()))])]
  }
  return [
    ...[...replaced.values()].map((id) => whole(id, 'replaced')),
    ...ownOrOutermost('deleted').map((id) => whole(id, 'deleted')),
    ...ownOrOutermost('created').map((id) => whole(id, 'created')),
    ...changes
      .filter(({ action }) => action === 'updated')
      .flatMap(({ id, differences }) =>
        differences
          .filter(({ path }) => !bookkeeping.test(path) && !path.endsWith('resourceGuid'))
          .map((difference) => ({ ...about(id), ...describeDifference(difference, mask) })),
      ),
  ]
}
