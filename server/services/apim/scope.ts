// Where an entity stands: in a service, and perhaps in one of its workspaces.
import { type Cloud, idOf, parseId, type ResourceId, same, type Write } from '../../arm/door.ts'
import { digest } from '../../common/digest.ts'

export const SERVICE = 'Microsoft.ApiManagement/service'

export const END_SLASHES = /^\/+|(?<!\/)\/+$/g

const SERVICE_PREFIX = /^.*?\/providers\/Microsoft\.ApiManagement\/service\/[^/]+/i
const CONTAINER_PREFIX = new RegExp(`${SERVICE_PREFIX.source}(/workspaces/[^/]+)?`, 'i')

/** For a rule's `on`: a type below the service, and the same below its workspaces. */
export function andInWorkspaces(path: string): string[] {
  return [path, `workspaces/${path}`]
}

/** The ID of the service that an ID lies in, or is. */
export function serviceIdOf(id: string): string {
  return SERVICE_PREFIX.exec(id)?.[0] ?? id
}

/** The ID of the workspace that an ID lies in or, outside workspaces, of the service. Names are resolved there. */
export function containerIdOf(id: string): string {
  return CONTAINER_PREFIX.exec(id)?.[0] ?? id
}

/** An ID as messages and reports print it: `/apis/orders`. */
export function relativeId(id: string): string {
  return id.replace(SERVICE_PREFIX, '')
}

/** The whole ID for a reference, which Azure takes whole, as `/loggers/main` or as a bare name in `collection`. */
export function entityId(fromId: string, collection: string, reference: string): string {
  const path = relativeId(reference).replace(END_SLASHES, '')
  const isPath = reference.includes('/')
  const base = /^(workspaces|users)\//i.test(path) || SERVICE_PREFIX.test(reference) ? serviceIdOf : containerIdOf
  return `${base(fromId)}/${isPath ? path : `${collection}/${path}`}`
}

/** The parent of a child, which always has one. */
export function parentOf(id: ResourceId | string): ResourceId {
  const parsed = typeof id === 'string' ? idOf(id) : id
  return parsed.parent ?? parsed
}

/** Whether an ID names an entity of a collection, such as `apis`. */
export function isIn(collection: string, id: string): boolean {
  const parsed = parseId(id)
  return parsed !== undefined && same(id, `${containerIdOf(id)}/${collection}/${parsed.name}`)
}

/** Whether the request names this resource itself, rather than causing its write. */
export function isRequested({ cloud, id }: Pick<Write, 'cloud' | 'id'>): boolean {
  return cloud.request?.id?.key === id.key
}

/** Whether the request has a query parameter such as `deleteRevisions=true`. */
export function asksFor(cloud: Cloud, flag: string): boolean {
  return same(cloud.request?.parameter(flag), 'true')
}

/** A name of the kind that Azure gives to what it creates by itself. */
export function generatedName(...parts: string[]): string {
  return digest(...parts.map((part) => part.toLowerCase())).toString('hex', 0, 12)
}
