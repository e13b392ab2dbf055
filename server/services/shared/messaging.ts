// Relay, Event Hubs and Service Bus, which share their namespaces' host names and their kind of key.
import { topLevelOf } from '../../arm/ids.ts'
import { type Call, defineType, type RegisteredBehaviour, type Service, type Write } from '../../arm/service.ts'
import { type Answer, ok } from '../../common/http.ts'
import { type KeyPair, keepKeyPair } from './access-keys.ts'

const ACTIVE = { status: 'Active' }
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

/** `entities` gives the default properties of each kind of thing that a namespace holds. */
function family(type: string, properties: object, entities: Record<string, object>): RegisteredBehaviour[] {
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

export const messaging: Service = {
  types: [
    ...family(
      'Microsoft.Relay/namespaces',
      {},
      { hybridConnections: { requiresClientAuthorization: true, listenerCount: 0 } },
    ),
    ...family('Microsoft.EventHub/namespaces', { maximumThroughputUnits: 0 }, { eventhubs: ACTIVE }),
    ...family(
      'Microsoft.ServiceBus/namespaces',
      {},
      { queues: { ...ACTIVE, maxSizeInMegabytes: 5120 }, topics: { ...ACTIVE, maxSizeInMegabytes: 5120 } },
    ),
  ],
}
