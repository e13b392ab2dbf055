// What other families ask of a subnet.
import { type Cloud, type Reference, type Resource, same } from '../../arm/door.ts'
import { type Cidr, parseCidrs } from './cidr.ts'
import type { Link } from './links.ts'
import { canHold } from './rules.ts'

export const VIRTUAL_NETWORK = 'Microsoft.Network/virtualNetworks'
export const SUBNET = 'Microsoft.Network/virtualNetworks/subnets'

export interface Delegation {
  name?: string
  properties?: { serviceName?: string; actions?: string[]; provisioningState?: string }
}

export interface SubnetProperties {
  addressPrefix?: string
  addressPrefixes?: string[]
  delegations?: Delegation[]
  networkSecurityGroup?: Link
  routeTable?: Link
  natGateway?: Link
  serviceEndpoints?: { service?: string; locations?: string[]; provisioningState?: string }[]
  serviceEndpointPolicies?: Link[]
  privateEndpointNetworkPolicies?: string
  privateLinkServiceNetworkPolicies?: string
  [field: string]: unknown
}

export type Subnet = Resource<SubnetProperties>

/** A subnet's prefixes, from whichever of its two fields holds them. */
export function prefixesOf({ properties }: Subnet): string[] {
  if (properties.addressPrefixes?.length) return properties.addressPrefixes
  return properties.addressPrefix ? [properties.addressPrefix] : []
}

export function rangesOf(subnet: Subnet): Cidr[] {
  return parseCidrs(prefixesOf(subnet))
}

/** The ID of the network that holds a subnet. */
export function networkIdOf(subnetId: string): string {
  return subnetId.replace(/\/subnets\/[^/]*$/i, '')
}

export function delegatedServices({ properties }: Subnet): string[] {
  return (properties.delegations ?? []).flatMap((delegation) => delegation.properties?.serviceName ?? [])
}

export function isDelegatedTo(subnet: Subnet, serviceName: string): boolean {
  return delegatedServices(subnet).some((service) => same(service, serviceName))
}

const PLACES_IN_SUBNET = /subnet|vnet|virtualNetwork/i
const ONLY_NAMES_SUBNET = /rules\.|restrictions\.|acls\.|backendAddresses\./i

/** Whether a reference puts its source in the subnet. An access rule that merely names it does not. */
export function occupies(reference: Reference): boolean {
  return canHold(reference) && PLACES_IN_SUBNET.test(reference.path) && !ONLY_NAMES_SUBNET.test(reference.path)
}

/** Where resources of any namespace live in a subnet. */
export function occupantsOf(cloud: Cloud, subnetId: string): Reference[] {
  return cloud.referrers(subnetId).filter(occupies)
}
