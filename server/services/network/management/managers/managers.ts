import { parseId, same, topLevelOf } from '../../../../arm/ids.ts'
import { regionOf } from '../../../../arm/regions.ts'
import { azureDocs, providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type Removal, type Resource, type Service, type Write } from '../../../../arm/service.ts'
import { exclusive } from '../../exclusive.ts'
import { generalRules } from '../../general-rules.ts'
import { parentIdOf } from '../../links.ts'
import { refuseWhileNested } from '../../nested-resources.ts'
import { NETWORK } from '../../rules.ts'
import { SUBNET } from '../../subnets.ts'
import { isOneOf } from '../../values.ts'
import { AS_SPECIFIED, IMMEDIATE, withSystemData } from '../conventions.ts'

export const MANAGER = 'Microsoft.Network/networkManagers'
export const NETWORK_GROUP = `${MANAGER}/networkGroups`
export const STATIC_MEMBER = `${NETWORK_GROUP}/staticMembers`
const WORKSPACE = `${MANAGER}/verifierWorkspaces`
const INTENT = `${WORKSPACE}/reachabilityAnalysisIntents`

export interface ManagerProperties {
  networkManagerScopes: { subscriptions: string[]; managementGroups: string[] }
  networkManagerScopeAccesses: string[]
}

interface MemberProperties {
  resourceId?: string
  region?: string | undefined
}

const SCOPE_PAGE = azureDocs('articles/virtual-network-manager/concept-network-manager-scope')

const rules = defineRules(NETWORK, 'networkManagers', {
  'manager-scope-taken': {
    summary: 'Two network managers have the same feature on the same subscription or management group.',
    evidence: [SCOPE_PAGE],
  },
  'manager-without-scope': {
    summary: 'A network manager has neither a subscription nor a management group as its scope.',
    evidence: [SCOPE_PAGE],
  },
  'manager-feature-not-enabled': {
    summary: "A configuration, or a group of subnets, needs a feature that is not among its manager's scope accesses.",
    types: 'networkManagers/*',
    evidence: [SCOPE_PAGE, providerDocs('network_manager_network_group')],
  },
  'manager-member-of-wrong-type': {
    summary: 'A subnet is added to a group of virtual networks, or a virtual network to a group of subnets.',
    types: 'networkManagers/networkGroups/staticMembers',
    evidence: [providerDocs('network_manager_static_member')],
  },
})

export function requireFeature({ cloud, id }: Write<unknown>, feature: string): void {
  const manager = cloud.get<ManagerProperties>(topLevelOf(id).key)
  if (isOneOf(feature, manager?.properties.networkManagerScopeAccesses ?? [])) return
  cloud.refuse(
    rules['manager-feature-not-enabled'],
    `${id.id} needs the scope access ${feature}, which its network manager does not have.`,
  )
}

export function scopesOf({ properties: { networkManagerScopes } }: Resource<ManagerProperties>): string[] {
  return [...networkManagerScopes.subscriptions, ...networkManagerScopes.managementGroups]
}

function checkMember({ cloud, resource }: Write<MemberProperties>): void {
  const { memberType } = cloud.get<{ memberType: string }>(parentIdOf(resource))?.properties ?? {}
  if (same(parseId(resource.properties.resourceId ?? '')?.type, SUBNET) === same(memberType, 'Subnet')) return
  cloud.refuse(
    rules['manager-member-of-wrong-type'],
    `${resource.properties.resourceId} cannot be a member of a group whose memberType is ${memberType}.`,
  )
}

export const managers: Service = {
  rules: [rules],
  types: [
    defineType<ManagerProperties>({
      type: MANAGER,
      conventions: IMMEDIATE,
      defaults: {
        tags: {},
        properties: {
          networkManagerScopes: { managementGroups: [], subscriptions: [], crossTenantScopes: [] },
          networkManagerScopeAccesses: [],
        },
      },
      check({ cloud, resource }: Write<ManagerProperties>): void {
        if (scopesOf(resource).length === 0) {
          cloud.refuse(rules['manager-without-scope'], `Network manager ${resource.id} must have at least one scope.`)
        }
      },
      beforeRemove: (removal: Removal<ManagerProperties>): void =>
        refuseWhileNested(removal, 'ipamPools', 'verifierWorkspaces'),
    }),
    generalRules({ type: MANAGER, maxNameLength: 64 }),
    exclusive<ManagerProperties>({
      type: MANAGER,
      rule: rules['manager-scope-taken'],
      claims: (manager) =>
        scopesOf(manager).flatMap((scope) =>
          manager.properties.networkManagerScopeAccesses.map((feature) => `${scope}:${feature}`),
        ),
      message: ({ id }, rival) =>
        `The scope of network manager ${id} overlaps that of ${rival.id}, which has the same features.`,
    }),
    defineType<{ memberType: string }>({
      type: NETWORK_GROUP,
      defaults: { properties: { memberType: 'VirtualNetwork' } },
      check(write: Write<{ memberType: string }>): void {
        if (same(write.resource.properties.memberType, 'Subnet')) requireFeature(write, 'Routing')
      },
    }),
    defineType<MemberProperties>({
      type: STATIC_MEMBER,
      shape({ cloud, resource: { id, properties } }: Write<MemberProperties>): void {
        properties.region = regionOf(cloud, properties.resourceId) ?? regionOf(cloud, id)
      },
      check: checkMember,
    }),
    generalRules({ type: STATIC_MEMBER, required: ['properties.resourceId'] }),
    defineType({
      type: WORKSPACE,
      conventions: AS_SPECIFIED,
      shape({ cloud, resource }: Write): void {
        resource.location ??= regionOf(cloud, resource.id)
      },
    }),
    defineType({ type: INTENT }),
    generalRules({ type: INTENT, required: ['properties.sourceResourceId', 'properties.destinationResourceId'] }),
    ...[MANAGER, NETWORK_GROUP, STATIC_MEMBER, WORKSPACE, INTENT].map(withSystemData),
  ],
}
