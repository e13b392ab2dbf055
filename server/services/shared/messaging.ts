// What Relay, Event Hubs and Service Bus share: their namespaces' host names and their kind of key.
import { type Call, defineType, type RegisteredBehaviour, topLevelOf, type Write } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { type KeyPair, keepKeyPair } from './access-keys.ts'

export const ACTIVE = { status: 'Active' }
const OPEN_NETWORK = { defaultAction: 'Allow', publicNetworkAccess: 'Enabled', virtualNetworkRules: [], ipRules: [] }

function listKeys({ cloud, id }: Call): Answer {
  const { primaryKey, secondaryKey } = cloud.hidden<KeyPair>(id.key)
  const entity = id.parent?.isChild ? `;EntityPath=${id.parent.name}` : ''
  const connection = (key: string | undefined): string =>
    `Endpoint=sb://${topLevelOf(id).name}.servicebus.windows.net/;SharedAccessKeyName=${id.name};SharedAccessKey=${key}${entity}`
  return ok({
    keyName: id.name,
    primaryKey,
    secondaryKey,
    primaryConnectionString: connection(primaryKey),
    secondaryConnectionString: connection(secondaryKey),
  })
}

function authorizationRules(owner: string): RegisteredBehaviour {
  return defineType({
    type: `${owner}/authorizationRules`,
    shape: keepKeyPair(32),
    endpoints: { 'POST listKeys': listKeys },
  })
}

/** A namespace with its default `properties`. `entities` gives those of each kind of thing that it holds. */
export function messagingTypes(
  type: string,
  entities: Record<string, object>,
  properties: object = {},
): RegisteredBehaviour[] {
  const namespace = defineType({
    type,
    conventions: { needsLocation: true },
    defaults: { sku: { name: 'Standard' }, tags: {}, properties: { ...ACTIVE, ...properties } },
    shape({ id, resource }: Write): void {
      resource.sku = { ...resource.sku, tier: resource.sku?.name }
      resource.properties.metricId = `${id.subscription}:${id.name.toLowerCase()}`
      resource.properties.serviceBusEndpoint = `https://${id.name}.servicebus.windows.net:443/`
    },
    effects({ cloud, id, previous }: Write): void {
      if (previous) return
      cloud.put(`${id.id}/authorizationRules/RootManageSharedAccessKey`, {
        properties: { rights: ['Listen', 'Manage', 'Send'] },
      })
      cloud.put(`${id.id}/networkRuleSets/default`, { properties: OPEN_NETWORK })
    },
  })
  const held = Object.entries(entities).flatMap(([segment, defaults]) => [
    defineType({ type: `${type}/${segment}`, defaults: { properties: defaults } }),
    authorizationRules(`${type}/${segment}`),
  ])
  return [namespace, authorizationRules(type), defineType({ type: `${type}/networkRuleSets` }), ...held]
}
