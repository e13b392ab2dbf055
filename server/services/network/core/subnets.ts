import { type Cloud, defineRules, providerIssue, type Service, type Write } from '../../../arm/door.ts'
import type { SubResource } from '../../shared/relations.ts'
import { networkType } from '../network-type.ts'
import { NETWORK } from '../rules.ts'
import { occupantsOf, occupies, SUBNET, type Subnet, type SubnetProperties } from '../subnets.ts'
import { checkSubnetRanges, showsPools, subnetRangeKeys, subnetRangeRules } from './subnet-ranges.ts'

const rules = defineRules(NETWORK, 'virtualNetworks/subnets', {
  'subnet-delete-in-use': {
    summary: 'A subnet that holds a resource is deleted, or is left out of a write to its network.',
    inUse: occupies,
    code: 'InUseSubnetCannotBeDeleted',
    message:
      'Subnet {name} is in use by {user} and cannot be deleted. In order to delete the subnet, delete all the resources within the subnet. See aka.ms/deletesubnet.',
    basis: 'recorded',
    evidence: [providerIssue(688)],
    wayOut: 'Delete or move what is in the subnet first. Do not mix inline subnets with azurerm_subnet.',
  },
  'nsg-on-gateway-subnet': {
    summary: 'A network security group is attached to GatewaySubnet.',
    forbids: { name: 'GatewaySubnet', 'properties.networkSecurityGroup.id': true },
    code: 'NetworkSecurityGroupCannotBeAttachedToGatewaySubnet',
    message:
      'Network security group {properties.networkSecurityGroup.id} cannot be attached to the gateway subnet {id}.',
    evidence: ['https://github.com/Azure-Terraform/terraform-azurerm-virtual-network/issues/18'],
    wayOut: 'Leave GatewaySubnet out of the associations.',
  },
})

const ASSOCIATIONS = ['networkSecurityGroup', 'routeTable', 'natGateway'] as const
const REGIONAL_LINKS = [...ASSOCIATIONS, 'serviceEndpointPolicies'].map((field) => `properties.${field}.id`)

/** The field that lists an occupant, by the end of its type. The first match counts. */
const BACK_REFERENCES: readonly (readonly [RegExp, string])[] = [
  [/applicationGateways\/gatewayIPConfigurations$/i, 'applicationGatewayIPConfigurations'],
  [/\/networkProfiles\//i, 'ipConfigurationProfiles'],
  [/\/privateEndpoints$/i, 'privateEndpoints'],
  [/(?<!privateLinkServices\/)ipConfigurations$/i, 'ipConfigurations'],
]

/** Azure lists a subnet's IP configurations with the names of their group, their resource and themselves in capitals. */
function withCapitalNames(id: string): string {
  return id
    .split('/')
    .map((segment, index) => (index === 4 || (index >= 8 && index % 2 === 0) ? segment.toUpperCase() : segment))
    .join('/')
}

function presentOccupants({ id, properties }: Subnet, cloud: Cloud): void {
  for (const { source } of occupantsOf(cloud, id)) {
    const field = BACK_REFERENCES.find(([type]) => type.test(source.type))?.[1]
    if (!field) continue
    const listed = (properties[field] ?? []) as SubResource[]
    listed.push({ id: field === 'ipConfigurations' ? withCapitalNames(source.id) : source.id })
    properties[field] = listed
  }
}

export const subnets: Service = {
  rules: [subnetRangeRules, rules],
  types: [
    networkType<SubnetProperties>({
      type: SUBNET,
      defaults: {
        properties: { privateEndpointNetworkPolicies: 'Disabled', privateLinkServiceNetworkPolicies: 'Enabled' },
      },
      tidiesReferences: true,
      // What lies in another region is refused for that, and not for what follows from it.
      constraints: [{ sameRegion: REGIONAL_LINKS, stage: 'before-check' }, { maxPerParent: 3000 }],
      lookupKeys: subnetRangeKeys,
      shape({ resource: { properties } }: Write<SubnetProperties>): void {
        delete properties.applicationGatewayIPConfigurations
        for (const field of ASSOCIATIONS) {
          if (!properties[field]?.id) delete properties[field]
        }
      },
      check: checkSubnetRanges,
      present(view: Subnet, cloud: Cloud): void {
        if (showsPools(cloud)) view.properties.ipamPoolPrefixAllocations ??= []
        presentOccupants(view, cloud)
      },
    }),
  ],
}
