import { type Answer, ok } from '../common/http.ts'
import { type Conventions, RESOURCE_MANAGER_CONVENTIONS } from './conventions.ts'
import type { EngineCloud } from './engine-cloud.ts'
import { notImplemented } from './errors.ts'
import { requireAncestors } from './existence.ts'
import { compileFilter } from './filter.ts'
import { idOf, isWithin, RESOURCE_GROUP, type ResourceId, SUBSCRIPTION } from './ids.ts'
import { presentResource } from './present.ts'
import type { ResourceRecord } from './records.ts'
import type { ArmRequest } from './request.ts'
import type { ResourceType } from './resource-type.ts'

function count(request: ArmRequest, name: string): number | undefined {
  const value = Number(request.parameter(name) ?? Number.NaN)
  return Number.isSafeInteger(value) && value >= 0 ? value : undefined
}

/** One page of a list, after `$filter`, `$top` and `$skip`. Only the items that it needs go through `present`. */
export function listAnswer<Item>(
  request: ArmRequest,
  items: readonly Item[],
  present: (item: Item) => object,
  conventions: Conventions = RESOURCE_MANAGER_CONVENTIONS,
): Answer {
  const filter = request.parameter('$filter')?.trim()
  const test = filter ? compileFilter(filter) : undefined
  const matching = test ? items.filter((item) => test(present(item))) : items
  return pageAnswer(request, matching, present, conventions)
}

/** The same without `$filter`, for a list that gives it a meaning of its own. */
export function pageAnswer<Item>(
  request: ArmRequest,
  matching: readonly Item[],
  present: (item: Item) => object,
  conventions: Conventions,
): Answer {
  const start = count(request, '$skiptoken') ?? count(request, '$skip') ?? 0
  const end = start + Math.min(count(request, '$top') || conventions.pageSize, request.pageSize)
  let nextLink: string | undefined
  if (end < matching.length) {
    const query = new URLSearchParams([...request.query].filter(([name]) => !/^\$skip(token)?$/i.test(name)))
    nextLink = `${request.origin}${request.http.url.split('?')[0]}?${query}&%24skiptoken=${end}`
  }
  return ok(conventions.page(matching.slice(start, end).map(present), nextLink, matching.length))
}

function orderedRecords(
  { core: { records } }: EngineCloud,
  holder: ResourceId | undefined,
  type: ResourceType,
): ResourceRecord[] {
  const isAcrossGroups = holder?.type === SUBSCRIPTION && type.name !== RESOURCE_GROUP
  const items = isAcrossGroups
    ? records.ofType(type.name).filter(({ resource }) => isWithin(resource.id, holder.id))
    : records.heldBy(holder?.key ?? '', type.name)
  if (type.conventions.listOrder !== 'name') return items
  const keyed = items.map((record) => ({ key: record.resource.id.toLowerCase(), record }))
  return keyed.sort((first, second) => (first.key < second.key ? -1 : 1)).map(({ record }) => record)
}

/** Lists a type below a resource or a group, or across a subscription. */
export function listCollection(cloud: EngineCloud, request: ArmRequest, typeName: string): Answer {
  const { records, types } = cloud.core
  const { id: holder } = request
  const type = types.get(typeName)
  const items = records.keptOrder(`${holder?.key}/providers/${typeName}`, () => orderedRecords(cloud, holder, type))
  if (holder?.group) requireAncestors(cloud, idOf(`/${request.segments.join('/')}/any`), 'read')

  // Below a known type, or in a known namespace, an unknown word is more likely an operation than an empty list.
  const isFamiliar = type.catalogue.file.namespace !== '' || !holder?.group
  const isList = type.isModelled || items.length > 0 || (type.entry ? type.supports('GET') : !isFamiliar)
  if (!isList) throw notImplemented(`GET ${typeName}`)
  return listAnswer(request, items, (record: ResourceRecord) => presentResource(cloud, record), type.conventions)
}
