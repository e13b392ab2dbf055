// Connectivity, security and routing configurations. They take effect only when they are deployed.

import { same } from '../../../../arm/ids.ts'
import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, extendType, type RegisteredBehaviour, type Service, type Write } from '../../../../arm/service.ts'
import type { JsonObject } from '../../../../common/json.ts'
import { exclusive } from '../../exclusive.ts'
import { generalRules } from '../../general-rules.ts'
import { parentIdOf } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { isBetween } from '../../values.ts'
import { withSystemData } from '../conventions.ts'
import { MANAGER, requireFeature } from './managers.ts'

interface ConnectivityProperties {
  connectivityTopology?: string
  hubs: object[]
  appliesToGroups: JsonObject[]
}

/** The segment of each kind of configuration, by the feature that it needs and under which it is deployed. */
export const CONFIGURATION_KINDS = new Map([
  ['Connectivity', 'connectivityConfigurations'],
  ['SecurityAdmin', 'securityAdminConfigurations'],
  ['SecurityUser', 'securityUserConfigurations'],
  ['Routing', 'routingConfigurations'],
])

const [CONNECTIVITY, ADMIN, USER, ROUTING] = [...CONFIGURATION_KINDS.values()].map(
  (segment) => `${MANAGER}/${segment}`,
) as [string, string, string, string]
const ADMIN_RULE = `${ADMIN}/ruleCollections/rules`
const ROUTING_RULE = `${ROUTING}/ruleCollections/rules`

/** Every configuration, rule collection and rule. */
export const DEPLOYABLE_TYPES = [
  CONNECTIVITY,
  ...[ADMIN, USER, ROUTING].flatMap((type) => [type, `${type}/ruleCollections`, `${type}/ruleCollections/rules`]),
]

const ANY_TRAFFIC = { sources: [], destinations: [], sourcePortRanges: [], destinationPortRanges: [] }

const rules = defineRules(NETWORK, 'networkManagers/connectivityConfigurations', {
  'manager-topology-without-hub': {
    summary: 'A hub-and-spoke configuration has no hub.',
  },
  'manager-admin-rule-priority': {
    summary:
      'The priority of an admin rule is not between 1 and 4096, or another rule of its collection and direction has it.',
    types: 'networkManagers/securityAdminConfigurations/ruleCollections/rules',
    evidence: [providerDocs('network_manager_admin_rule')],
  },
  'manager-route-without-next-hop': {
    summary: 'A routing rule to a virtual appliance has no next hop address.',
    types: 'networkManagers/routingConfigurations/ruleCollections/rules',
    evidence: [providerDocs('network_manager_routing_rule')],
  },
})

/** Azure writes these flags as the words `True` and `False`. */
function shapeFlags(holder: object, ...fields: string[]): void {
  const flags = holder as JsonObject
  for (const field of fields) flags[field] = same(String(flags[field]), 'true') ? 'True' : 'False'
}

const connectivity = defineType<ConnectivityProperties>({
  type: CONNECTIVITY,
  defaults: { properties: { hubs: [] } },
  shape({ resource: { properties } }: Write<ConnectivityProperties>): void {
    shapeFlags(properties, 'isGlobal', 'deleteExistingPeering')
    for (const group of properties.appliesToGroups ?? []) shapeFlags(group, 'isGlobal', 'useHubGateway')
  },
  check({ cloud, resource: { id, properties } }: Write<ConnectivityProperties>): void {
    if (same(properties.connectivityTopology, 'HubAndSpoke') && properties.hubs.length === 0) {
      cloud.refuse(rules['manager-topology-without-hub'], `The hub-and-spoke configuration ${id} must have a hub.`)
    }
  },
})

const adminRules: RegisteredBehaviour[] = [
  defineType({
    type: ADMIN_RULE,
    // Its model depends on `kind`, so the catalogue does not know its fields.
    conventions: { hasProvisioningState: true },
    defaults: { kind: 'Custom', properties: ANY_TRAFFIC },
    shape({ cloud, resource, previous }: Write): void {
      resource.properties.resourceGuid = previous?.properties.resourceGuid ?? cloud.random.guid()
    },
    check({ cloud, resource: { id, kind, properties } }: Write): void {
      if (same(kind, 'Custom') && !isBetween(properties.priority, 1, 4096)) {
        cloud.refuse(
          rules['manager-admin-rule-priority'],
          `The priority of admin rule ${id} must be between 1 and 4096.`,
        )
      }
    },
  }),
  exclusive<JsonObject>({
    type: ADMIN_RULE,
    rule: rules['manager-admin-rule-priority'],
    claims: (rule) =>
      rule.properties.priority ? [`${parentIdOf(rule)}:${rule.properties.direction}:${rule.properties.priority}`] : [],
    message: ({ name }, rival) => `Admin rule ${name} cannot have the same priority and direction as ${rival.name}.`,
  }),
]

export const configurations: Service = {
  rules: [rules],
  types: [
    connectivity,
    generalRules({ type: CONNECTIVITY, required: ['properties.connectivityTopology', 'properties.appliesToGroups'] }),
    defineType({ type: ADMIN, defaults: { properties: { applyOnNetworkIntentPolicyBasedServices: [] } } }),
    defineType({ type: USER }),
    defineType({ type: ROUTING, defaults: { properties: { routeTableUsageMode: 'ManagedOnly' } } }),
    defineType({ type: `${ADMIN}/ruleCollections` }),
    defineType({ type: `${USER}/ruleCollections` }),
    defineType({
      type: `${ROUTING}/ruleCollections`,
      defaults: { properties: { disableBgpRoutePropagation: 'True' } },
    }),
    ...adminRules,
    defineType({
      type: `${USER}/ruleCollections/rules`,
      defaults: { properties: { description: '', ...ANY_TRAFFIC } },
    }),
    defineType<{ nextHop?: { nextHopType?: string; nextHopAddress?: string } }>({
      type: ROUTING_RULE,
      check({ cloud, resource: { id, properties } }): void {
        if (!same(properties.nextHop?.nextHopType, 'VirtualAppliance') || properties.nextHop?.nextHopAddress) return
        cloud.refuse(
          rules['manager-route-without-next-hop'],
          `Routing rule ${id} must have a nextHopAddress, since its next hop is a virtual appliance.`,
        )
      },
    }),
    generalRules({ type: ROUTING_RULE, required: ['properties.destination', 'properties.nextHop'] }),
    ...[...CONFIGURATION_KINDS].map(([feature, segment]) =>
      extendType({ type: `${MANAGER}/${segment}`, check: (write: Write): void => requireFeature(write, feature) }),
    ),
    ...DEPLOYABLE_TYPES.map(withSystemData),
  ],
}
