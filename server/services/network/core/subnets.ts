import type { Cloud } from '../../../arm/cloud.ts'
import { same } from '../../../arm/ids.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { defineType, type Removal, type Service, type Write } from '../../../arm/service.ts'
import type { SubResource } from '../../shared/relations.ts'
import { generalRules } from '../general-rules.ts'
import { NETWORK } from '../rules.ts'
import { occupantsOf, SUBNET, type Subnet, type SubnetProperties } from '../subnets.ts'
import { checkSubnetRanges, showsPools, subnetRangeKeys, subnetRangeRules } from './subnet-ranges.ts'

const rules = defineRules(NETWORK, 'virtualNetworks/subnets', {
  'subnet-delete-in-use': {
    summary: 'A subnet that holds a resource is deleted, or is left out of a write to its network.',
    code: 'InUseSubnetCannotBeDeleted',
    basis: 'recorded',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/688'],
    wayOut: 'Delete or move what is in the subnet first. Do not mix inline subnets with azurerm_subnet.',
  },
  'nsg-on-gateway-subnet': {
    summary: 'A network security group is attached to GatewaySubnet.',
    code: 'NetworkSecurityGroupCannotBeAttachedToGatewaySubnet',
    evidence: ['https://github.com/Azure-Terraform/terraform-azurerm-virtual-network/issues/18'],
    wayOut: 'Leave GatewaySubnet out of the associations.',
  },
})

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
    defineType<SubnetProperties>({
      type: SUBNET,
      defaults: {
        properties: {
          privateEndpointNetworkPolicies: 'Disabled',
          privateLinkServiceNetworkPolicies: 'Enabled',
        },
      },
      lookupKeys: subnetRangeKeys,
      shape({ resource: { properties } }: Write<SubnetProperties>): void {
        delete properties.applicationGatewayIPConfigurations
        for (const field of ['networkSecurityGroup', 'routeTable', 'natGateway'] as const) {
          if (!properties[field]?.id) delete properties[field]
        }
      },
      check(write: Write<SubnetProperties>): void {
        const { cloud, resource } = write
        checkSubnetRanges(write)
        const groupId = resource.properties.networkSecurityGroup?.id
        if (groupId && same(resource.name, 'GatewaySubnet')) {
          cloud.refuse(
            rules['nsg-on-gateway-subnet'],
            `Network security group ${groupId} cannot be attached to the gateway subnet ${resource.id}.`,
          )
        }
      },
      afterRemove({ cloud, resource }: Removal<SubnetProperties>): void {
        const [occupant] = occupantsOf(cloud, resource.id)
        if (!occupant) return
        cloud.refuse(
          rules['subnet-delete-in-use'],
          `Subnet ${resource.name} is in use by ${occupant.source.id} and cannot be deleted. In order to delete the subnet, delete all the resources within the subnet. See aka.ms/deletesubnet.`,
        )
      },
      present(view: Subnet, cloud: Cloud): void {
        if (showsPools(cloud)) view.properties.ipamPoolPrefixAllocations ??= []
        presentOccupants(view, cloud)
      },
    }),
    generalRules({
      type: SUBNET,
      sameRegion: ['networkSecurityGroup', 'routeTable', 'natGateway', 'serviceEndpointPolicies'].map(
        (field) => `properties.${field}.id`,
      ),
      maxPerParent: 3000,
      tidiesReferences: true,
    }),
  ],
}
