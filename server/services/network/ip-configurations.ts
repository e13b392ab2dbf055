// The children through which interfaces, load balancers, gateways and firewalls hold a private address.

import type { Cloud, RegisteredBehaviour, Resource, Write } from '../../arm/door.ts'
import { extendType, isWithin, same } from '../../arm/door.ts'
import { type Cidr, ipVersionOf, parseAddress } from './cidr.ts'
import type { Link } from './links.ts'
import {
  allocatePrivateAddresses,
  checkStaticAddress,
  holdersOf,
  privateAddressKeys,
  privateAddressRules,
} from './private-addresses.ts'

export interface IpConfigurationProperties {
  subnet?: Link
  publicIPAddress?: Link
  privateIPAddress?: string | undefined
  privateIPAllocationMethod?: string
  privateIPAddressVersion?: string
}

export function isStatic({ privateIPAllocationMethod }: IpConfigurationProperties): boolean {
  return same(privateIPAllocationMethod, 'Static')
}

/** A dynamic configuration keeps its address while it stays in its subnet, whatever the request names. */
function assignPrivateAddress({ cloud, resource, previous }: Write<IpConfigurationProperties>): void {
  const { properties } = resource
  properties.privateIPAllocationMethod = isStatic(properties) ? 'Static' : 'Dynamic'
  const subnetId = properties.subnet?.id
  if (!subnetId || isStatic(properties)) return
  const version = ipVersionOf(properties.privateIPAddressVersion)
  const held = same(previous?.properties.subnet?.id, subnetId) ? previous?.properties.privateIPAddress : undefined
  properties.privateIPAddress =
    parseAddress(held)?.version === version ? held : allocatePrivateAddresses(cloud, subnetId, 1, version)[0]
}

/** The configurations of one resource are stored in turn, so a dynamic one may have taken what a later one asks for. */
function moveDynamicSiblings(cloud: Cloud, id: string, subnetId: string, address: Cidr | undefined): void {
  for (const holder of address ? holdersOf(cloud, subnetId, address) : []) {
    if (isStatic(holder.properties) || !isWithin(holder.id, id.slice(0, id.lastIndexOf('/')))) continue
    cloud.update<IpConfigurationProperties>(holder.id, ({ properties }) => {
      properties.privateIPAddress = allocatePrivateAddresses(cloud, subnetId, 1, address?.version)[0]
    })
  }
}

/**
 * Makes a type of IP configuration, usually an inline child, take a `privateIPAddress` from its `subnet`.
 * @example types: [defineType({ type: FIREWALL, ... }), takesPrivateAddress(`${FIREWALL}/azureFirewallIpConfigurations`)]
 */
export function takesPrivateAddress(type: string): RegisteredBehaviour {
  return extendType<IpConfigurationProperties>({
    type,
    lookupKeys: ({ properties }: Resource<IpConfigurationProperties>): string[] =>
      privateAddressKeys(properties.subnet?.id, [properties.privateIPAddress]),
    shape: assignPrivateAddress,
    check({ cloud, resource: { id, properties } }: Write<IpConfigurationProperties>): void {
      const subnetId = properties.subnet?.id
      if (!subnetId || !isStatic(properties)) return
      moveDynamicSiblings(cloud, id, subnetId, parseAddress(properties.privateIPAddress))
      if (properties.privateIPAddress) {
        checkStaticAddress(cloud, id, subnetId, properties.privateIPAddress)
        return
      }
      cloud.refuse(
        privateAddressRules['static-ip-missing'],
        `Private IP address is required when privateIPAllocationMethod is Static in IP configuration ${id}.`,
      )
    },
  })
}
