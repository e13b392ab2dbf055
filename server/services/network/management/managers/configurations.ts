// Connectivity, security and routing configurations. They take effect only when they are deployed.

import type { Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, defineType, providerDocs, same } from '../../../../arm/door.ts'
import type { JsonObject } from '../../../../common/json.ts'
import { parentIdOf } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { isBetween } from '../../values.ts'
import { withSystemData } from '../conventions.ts'
import { CONFIGURATION_KINDS, MANAGER } from './managers.ts'

interface ConnectivityProperties {
  appliesToGroups: JsonObject[]
}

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
    when: { 'properties.connectivityTopology': 'HubAndSpoke' },
    required: 'properties.hubs',
    message: 'The hub-and-spoke configuration {id} must have a hub.',
  },
  'manager-admin-rule-priority': {
    summary:
      'The priority of an admin rule is not between 1 and 4096, or another rule of its collection and direction has it.',
    types: ADMIN_RULE,
    cases: [
      {
        when: { kind: 'Custom' },
        needs: ({ resource }: Write): boolean => isBetween(resource.properties.priority, 1, 4096),
        message: 'The priority of admin rule {id} must be between 1 and 4096.',
      },
      {
        unique: (rule: Resource): string[] =>
          rule.properties.priority
            ? [`${parentIdOf(rule)}:${rule.properties.direction}:${rule.properties.priority}`]
            : [],
        message: 'Admin rule {name} cannot have the same priority and direction as {rival.name}.',
      },
    ],
    evidence: [providerDocs('network_manager_admin_rule')],
  },
  'manager-route-without-next-hop': {
    summary: 'A routing rule to a virtual appliance has no next hop address.',
    types: ROUTING_RULE,
    when: { 'properties.nextHop.nextHopType': 'VirtualAppliance' },
    required: 'properties.nextHop.nextHopAddress',
    message: 'Routing rule {id} must have a nextHopAddress, since its next hop is a virtual appliance.',
    evidence: [providerDocs('network_manager_routing_rule')],
  },
})

/** Azure writes these flags as the words `True` and `False`. */
function shapeFlags(holder: object, ...fields: string[]): void {
  const flags = holder as JsonObject
  for (const field of fields) flags[field] = same(String(flags[field]), 'true') ? 'True' : 'False'
}

export const configurations: Service = {
  rules: [rules],
  types: [
    networkType<ConnectivityProperties>({
      type: CONNECTIVITY,
      defaults: { properties: { hubs: [] } },
      constraints: [{ required: ['properties.connectivityTopology', 'properties.appliesToGroups'] }],
      shape({ resource: { properties } }: Write<ConnectivityProperties>): void {
        shapeFlags(properties, 'isGlobal', 'deleteExistingPeering')
        for (const group of properties.appliesToGroups ?? []) shapeFlags(group, 'isGlobal', 'useHubGateway')
      },
    }),
    defineType({ type: ADMIN, defaults: { properties: { applyOnNetworkIntentPolicyBasedServices: [] } } }),
    defineType({ type: USER }),
    defineType({ type: ROUTING, defaults: { properties: { routeTableUsageMode: 'ManagedOnly' } } }),
    defineType({ type: `${ADMIN}/ruleCollections` }),
    defineType({ type: `${USER}/ruleCollections` }),
    defineType({
      type: `${ROUTING}/ruleCollections`,
      defaults: { properties: { disableBgpRoutePropagation: 'True' } },
    }),
    defineType({
      type: ADMIN_RULE,
      // Its model depends on `kind`, so the catalogue does not know its fields.
      conventions: { hasProvisioningState: true },
      defaults: { kind: 'Custom', properties: ANY_TRAFFIC },
      shape({ cloud, resource, previous }: Write): void {
        resource.properties.resourceGuid = previous?.properties.resourceGuid ?? cloud.random.guid()
      },
    }),
    defineType({
      type: `${USER}/ruleCollections/rules`,
      defaults: { properties: { description: '', ...ANY_TRAFFIC } },
    }),
    networkType({ type: ROUTING_RULE, constraints: [{ required: ['properties.destination', 'properties.nextHop'] }] }),
    ...DEPLOYABLE_TYPES.map(withSystemData),
  ],
}
