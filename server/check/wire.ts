import { isObject, type Json } from '../common/json.ts'
import { maskSecrets } from '../common/secrets.ts'
import type { Engine } from '../engine/engine.ts'
import { type Difference, differences } from '../logs/difference.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import { type AttributeChange, isReordering } from '../terraform/plan.ts'

/** A field's name as Terraform and Azure would both spell it: `backend_address_pool_name` and `backendAddressPool.id`. */
function stemOf(path: string): string {
  const words = path
    .replace(/\[.*?\]| \(order\)/g, '')
    .split('.')
    .filter((word) => !/^(id|properties)$/.test(word))
  return (words.at(-1) ?? '')
    .replace(/_(name|id)s?$/, '')
    .replaceAll('_', '')
    .toLowerCase()
    .replace(/s$/, '')
}

/** Whether a difference on the wire is the one behind an attribute's change. Azure adds many fields that are behind none. */
function corresponds(change: AttributeChange, { path, kind }: Difference): boolean {
  const [shorter = '', longer = ''] = [stemOf(change.path), stemOf(path)].sort((a, b) => a.length - b.length)
  const names = change.path.toLowerCase().match(/\[(?!\d+\]).*?\]/g) ?? []
  const sameField = shorter.length > 5 ? longer.includes(shorter) : shorter !== '' && shorter === longer
  const sameKind = path.endsWith('(order)') === change.path.endsWith('(order)') && (kind !== 'added' || !change.after)
  return sameField && sameKind && names.every((name) => path.toLowerCase().includes(name))
}

function reorderings(sent: Json | undefined, returned: Json | undefined, path = ''): Difference[] {
  if (isObject(sent) && isObject(returned)) {
    return Object.keys(sent).flatMap((key) => reorderings(sent[key], returned[key], path ? `${path}.${key}` : key))
  }
  if (!Array.isArray(sent) || !Array.isArray(returned)) return []
  const [before = [], after = []] = [sent, returned].map((items) =>
    items.map((item) => (isObject(item) ? String(item.name) : '')),
  )
  const own: Difference[] = isReordering(before, after)
    ? [{ path: `${path} (order)`, kind: 'changed', before, after }]
    : []
  return [
    ...own,
    ...before.flatMap((name, at) => reorderings(sent[at], returned[after.indexOf(name)], `${path}[${name}]`)),
  ]
}

/** The fields of the last write that Azure now returns otherwise, as far as they match the attributes in the plan. */
export async function differencesOnTheWire(
  engine: Engine,
  write: LoggedRequest | undefined,
  changes: AttributeChange[],
): Promise<Difference[]> {
  if (!write?.type) return []
  const answer = await engine.send('GET', write.url.replace(/^https?:\/\/[^/]+/, ''))
  const returned = maskSecrets(answer.body as Json, engine.cloud.core.types.get(write.type).secrets)
  const isRelevant = (difference: Difference): boolean => changes.some((change) => corresponds(change, difference))
  const found =
    answer.status === 200 ? [...differences(write.sent, returned), ...reorderings(write.sent, returned)] : []
  return found
    .filter(isRelevant)
    .filter(({ before, after }) => [before, after].some((value) => value != null && String(value) !== ''))
}
