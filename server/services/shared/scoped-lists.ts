import type { ArmRequest, Cloud, Resource, ResourceId, RouteCall, Service } from '../../arm/door.ts'
import { idOf, parsePath } from '../../arm/door.ts'
import type { Answer } from '../../common/http.ts'

/** The subscription that a path begins with, or the empty path of the tenant. */
export function rootOf(path: string): string {
  return /^\/+(subscriptions\/[^/]+)/i.exec(path)?.[0].replace(/^\/+/, '/') ?? ''
}

/** A scope and all that holds it, innermost first. */
export function lineageOf(scope: ResourceId | undefined): ResourceId[] {
  return scope ? [scope, ...lineageOf(scope.parent)] : []
}

/** Answers the list of a type at any scope. A route's pattern has a fixed length, so the scope is taken off the path. */
export function scopedList(
  type: string,
  list: (cloud: Cloud, request: ArmRequest, scope: ResourceId | undefined) => Answer,
): Required<Pick<Service, 'aliases' | 'routes'>> {
  const ending = new RegExp(`/providers/${RegExp.escape(type)}/?$`, 'i')
  const handle = ({ cloud, request }: RouteCall): Answer => list(cloud, request, parsePath(request.path).id)
  return {
    aliases: [{ paths: ending, resolve: (path: string): string => `${rootOf(path)}/providers/${type}` }],
    routes: { [`GET /providers/${type}`]: handle, [`GET /subscriptions/{subscription}/providers/${type}`]: handle },
  }
}

/** For the `lookupKeys` of a type that `attachedBelow` is to find. */
export function scopeKeys({ id, type }: Resource<unknown>): string[] {
  return lineageOf(idOf(id).parent?.parent).map(({ key }) => `${type} below ${key}`)
}

export function attachedBelow<Properties>(
  cloud: Cloud,
  scope: ResourceId | undefined,
  type: string,
): Resource<Properties>[] {
  return scope ? cloud.lookup<Properties>(`${type} below ${scope.key}`) : []
}

/** What is attached to the scope itself, or inherited from what holds it. */
export function attachedAbove<Properties>(
  cloud: Cloud,
  scope: ResourceId | undefined,
  type: string,
): Resource<Properties>[] {
  const found: Resource<Properties>[] = []
  for (let holder = scope; holder; holder = holder.parent) {
    for (const resource of cloud.held<Properties>(holder.key, type)) found.push(resource)
  }
  return found
}

/** What a list shows: all that applies at the scope and, unless its filter is `atScope()`, all below it. */
export function attachedAround<Properties>(
  cloud: Cloud,
  request: ArmRequest,
  scope: ResourceId | undefined,
  type: string,
): Resource<Properties>[] {
  const isAtScope = /atScope\(\)/i.test(request.parameter('$filter') ?? '')
  return [
    ...attachedAbove<Properties>(cloud, scope, type),
    ...(isAtScope ? [] : attachedBelow<Properties>(cloud, scope, type)),
  ]
}
