// What Azure refuses of a network interface and its IP configurations.

import type { Cloud, Removal, Resource, Write } from '../../../arm/door.ts'
import { defineRules, providerDocs, providerIssue, same } from '../../../arm/door.ts'
import type { SubResource } from '../../shared/relations.ts'
import type { IpConfigurationProperties } from '../ip-configurations.ts'
import type { Link } from '../links.ts'
import { NETWORK } from '../rules.ts'
import { delegatedServices, type SubnetProperties } from '../subnets.ts'
import { tenantsOf } from './delegations.ts'

export const INTERFACE = 'Microsoft.Network/networkInterfaces'
export const INTERFACE_CONFIGURATION = `${INTERFACE}/ipConfigurations`

export interface ConfigurationProperties extends IpConfigurationProperties {
  primary?: boolean
  applicationGatewayBackendAddressPools?: Link[]
  loadBalancerBackendAddressPools?: Link[]
  loadBalancerInboundNatRules?: Link[]
  privateLinkConnectionProperties?: { groupId?: string; requiredMemberName?: string; fqdns?: string[] }
}

export interface InterfaceProperties {
  ipConfigurations?: { properties?: ConfigurationProperties }[]
  dnsSettings?: Record<string, string | string[] | undefined>
  networkSecurityGroup?: Link
  privateEndpoint?: SubResource
  privateLinkService?: SubResource
  [field: string]: unknown
}

const MACHINE = 'Microsoft.Compute/virtualMachines'

export const interfaceRules = defineRules(NETWORK, 'networkInterfaces', {
  'nic-delete-in-use': {
    summary: 'A network interface is deleted while a virtual machine uses it.',
    inUse: ({ source }): boolean => same(source.type, MACHINE),
    code: 'NicInUse',
    message:
      'Network Interface {id} is used by existing resource {user}. In order to delete the network interface, it must be dissociated from the resource. To learn more, see aka.ms/deletenic.',
    evidence: [providerIssue(8105)],
  },
  'nic-of-private-endpoint-deleted': {
    summary: 'The network interface of a private endpoint or a private link service is deleted by itself.',
    code: 'NicInUseWithPrivateEndpoint',
    basis: 'inferred',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/87835'],
  },
  'nic-of-private-endpoint-changed': {
    summary: 'The network interface of a private endpoint or a private link service is written by a user.',
    code: 'CannotModifyNicAttachedToPrivateEndpoint',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/pull/29319'],
  },
  'nic-needs-one-primary': {
    summary: 'A network interface has no IP configuration, or not exactly one that is primary.',
    when: { 'properties.privateEndpoint': false, 'properties.privateLinkService': false },
    needs: ({ cloud, id }): boolean =>
      configurationsOf(cloud, id.key).filter(({ properties }) => properties.primary).length === 1,
    message: 'Network interface {id} must have exactly one primary IP configuration.',
    evidence: [providerDocs('network_interface')],
  },
  'nic-in-two-subnets': {
    summary: 'The IP configurations of one network interface are in different subnets.',
    code: 'IpConfigurationsOnSameNicCannotUseDifferentSubnets',
    basis: 'inferred',
    evidence: ['https://github.com/Azure/azure-sdk-for-java/issues/1865'],
  },
  'nic-secondary-in-gateway-pool': {
    summary: 'A secondary IP configuration joins the backend pool of an Application Gateway.',
    code: 'ApplicationGatewayLoadBalancingNotSupportedOnSecondaryIpConfigurations',
    basis: 'recorded',
  },
  'nic-in-subnet-of-a-service': {
    summary: 'A network interface is put in a delegated subnet that its service uses.',
    code: 'SubnetWithExternalResourcesCannotBeUsedByOtherResources',
    evidence: ['https://github.com/dstackai/dstack/issues/3931'],
  },
  'nic-nat-rule-taken': {
    summary: 'An inbound NAT rule is associated with a second IP configuration.',
  },
  'nic-effective-needs-machine': {
    summary: 'Effective routes or security rules are asked of an interface that no virtual machine uses.',
  },
})

function ownerOf({ properties }: Resource<InterfaceProperties>): SubResource | undefined {
  return properties.privateEndpoint ?? properties.privateLinkService
}

export function machineOf(cloud: Cloud, interfaceId: string): Resource | undefined {
  return cloud.referrers(interfaceId, MACHINE)[0]?.source
}

export function configurationsOf(cloud: Cloud, interfaceId: string): Resource<ConfigurationProperties>[] {
  return cloud.children<ConfigurationProperties>(interfaceId, 'ipConfigurations')
}

export function refuseChangeOfOwned({ cloud, previous }: Write<InterfaceProperties>): void {
  const owner = previous && ownerOf(previous)
  if (owner) {
    cloud.refuse(
      interfaceRules['nic-of-private-endpoint-changed'],
      `Network interface ${previous.id} is attached to ${owner.id}. It can not be modified by user.`,
    )
  }
}

function checkSubnet(cloud: Cloud, interfaceId: string, subnetId: string | undefined): void {
  const subnet = cloud.get<SubnetProperties>(subnetId)
  const [tenant] = subnet ? delegatedServices(subnet).flatMap((service) => tenantsOf(cloud, subnet.id, service)) : []
  if (!tenant) return
  cloud.refuse(
    interfaceRules['nic-in-subnet-of-a-service'],
    `Subnet ${subnetId} referenced by resource ${interfaceId} cannot be used because it contains external resources. The external resources in this subnet are ${tenant.id}.`,
  )
}

export function checkInterface({ cloud, resource }: Write<InterfaceProperties>): void {
  if (ownerOf(resource)) return
  const { id } = resource
  const configurations = configurationsOf(cloud, id)
  const subnetId = configurations[0]?.properties.subnet?.id
  checkSubnet(cloud, id, subnetId)
  for (const { name, properties } of configurations) {
    if (subnetId && !same(properties.subnet?.id ?? subnetId, subnetId)) {
      cloud.refuse(
        interfaceRules['nic-in-two-subnets'],
        `IPConfigurations on a Nic cannot belong to different subnets. The subnet of ${name} differs from the first in ${id}.`,
      )
    }
    if (!properties.primary && properties.applicationGatewayBackendAddressPools?.length) {
      cloud.refuse(
        interfaceRules['nic-secondary-in-gateway-pool'],
        `Network Interface with Id: ${id} has a secondary IpConfigurations ${name} is using ApplicationGatewayAddressPools. ApplicationGateway loadbalancing is not supported for secondary IpConfigurations.`,
      )
    }
    for (const rule of properties.loadBalancerInboundNatRules ?? []) {
      const [first, second] = cloud.referrers(rule.id ?? '', INTERFACE_CONFIGURATION)
      if (second)
        cloud.refuse(
          interfaceRules['nic-nat-rule-taken'],
          `Inbound NAT rule ${rule.id} is already used by ${first?.source.id}.`,
        )
    }
  }
}

export function refuseRemovalOfOwned({ cloud, resource }: Removal<InterfaceProperties>): void {
  const owner = cloud.get(ownerOf(resource)?.id)
  if (!owner) return
  cloud.refuse(
    interfaceRules['nic-of-private-endpoint-deleted'],
    `Network interface ${resource.id} cannot be deleted because it is currently in use with ${owner.id}.`,
  )
}
