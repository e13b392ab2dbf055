import type { Cloud, RouteCall, Service } from '../../arm/door.ts'
import { catalogueOf, displayRegion, isWithin, regions, same } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import type { JsonObject } from '../../common/json.ts'
import { lazyData } from '../../package-files.ts'

const namespaces: () => string[] = lazyData('namespaces.json')

function spelled(namespace = ''): string {
  return namespaces().find((known) => same(known, namespace)) ?? namespace
}

function describeProvider(subscription: string | undefined, asked: string | undefined): JsonObject {
  const namespace = spelled(asked)
  return {
    id: `/subscriptions/${subscription}/providers/${namespace}`,
    namespace,
    registrationState: 'Registered',
    registrationPolicy: 'RegistrationRequired',
  }
}

export function describeType(cloud: Cloud, namespace: string, resourceType: string): JsonObject {
  const type = cloud.type(`${namespace}/${resourceType}`)
  const offered = type.behaviours.find((behaviour) => behaviour.regions)?.regions
  return {
    resourceType,
    locations: offered?.map(displayRegion) ?? regions().map((region) => region.displayName),
    apiVersions: [type.apiVersion],
  }
}

/** Clients look here for an api-version with which to read or delete a resource by its ID. */
export function describeWithTypes(
  cloud: Cloud,
  subscription: string | undefined,
  asked: string | undefined,
): JsonObject {
  const namespace = spelled(asked)
  const known = Object.values(catalogueOf(namespace).file.types).map((type) => type.name)
  const names = [...known, ...cloud.typesInUse()].filter((name) => isWithin(name, namespace))
  const resourceTypes = [...new Set(names.map((name) => cloud.type(name).name))].map((name) =>
    describeType(cloud, namespace, name.slice(namespace.length + 1)),
  )
  return { ...describeProvider(subscription, namespace), resourceTypes }
}

/** Every resource provider is registered in every subscription. */
export const providers: Service = {
  routes: {
    'GET /subscriptions/{subscription}/providers': ({ params }: RouteCall): Answer =>
      ok({ value: namespaces().map((namespace) => describeProvider(params.subscription, namespace)) }),
    'GET /subscriptions/{subscription}/providers/{namespace}': ({ cloud, params }: RouteCall): Answer =>
      ok(describeWithTypes(cloud, params.subscription, params.namespace)),
    'POST /subscriptions/{subscription}/providers/{namespace}/register': ({ params }: RouteCall): Answer =>
      ok(describeProvider(params.subscription, params.namespace)),
  },
}
