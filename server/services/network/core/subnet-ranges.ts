// Where a subnet may lie: inside its network, beside no other, and still around the addresses that it has given out.

import type { Cloud, Resource, Write } from '../../../arm/door.ts'
import { azureDocs, defineRules, lastSegment, providerIssue, same } from '../../../arm/door.ts'
import { type Cidr, contains, findOverlap, formatCidr, overlaps, parseAddress, parseCidrs, toHex } from '../cidr.ts'
import { NETWORK } from '../rules.ts'
import { networkIdOf, occupantsOf, prefixesOf, rangesOf, type Subnet, type SubnetProperties } from '../subnets.ts'
import { checkPrefixes } from './prefixes.ts'

export interface AddressSpace {
  addressPrefixes?: string[]
  ipamPoolPrefixAllocations?: unknown[]
}

export const subnetRangeRules = defineRules(NETWORK, 'virtualNetworks/subnets', {
  'subnet-outside-vnet': {
    summary: "A subnet's prefix is not inside its network's address space.",
    code: 'NetcfgSubnetRangeOutsideVnet',
    evidence: [
      'https://github.com/Azure/azure-service-operator/issues/4927',
      'https://github.com/MicrosoftDocs/azure-docs/pull/123869',
    ],
  },
  'subnets-overlap': {
    summary: "A subnet's prefix overlaps another subnet of the same network.",
    code: 'NetcfgSubnetRangesOverlap',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/pull/123869', providerIssue(11525)],
    wayOut: 'To move several subnets, free each range in an earlier apply than the one that takes it.',
  },
  'subnet-prefix-in-use': {
    summary: "A subnet's prefix is changed while addresses in it are allocated.",
    code: 'InUsePrefixCannotBeDeleted',
    evidence: [providerIssue(11211)],
    wayOut: 'Empty the subnet first, or add a second subnet.',
  },
  'subnet-without-prefix': {
    summary: 'A subnet has neither an address prefix nor an address pool.',
    when: { 'properties.addressPrefixes': false, 'properties.ipamPoolPrefixAllocations': false },
    required: 'properties.addressPrefix',
    code: 'NoAddressPrefixOrPoolProvided',
    message: 'Address prefix or IPAM pool must be provided for subnet {id}.',
    basis: 'inferred',
    evidence: ['https://github.com/Azure/aztfexport/issues/65'],
  },
  'subnet-size': {
    summary: 'An IPv4 subnet is smaller than /29, or an IPv6 subnet is not a /64.',
    code: 'NetcfgInvalidSubnet',
    basis: 'inferred',
    evidence: [azureDocs('articles/virtual-network/virtual-networks-faq')],
  },
})

/** The nodes above a range in a trie of hexadecimal digits. Ranges can overlap only along one such path. */
function triePath(subnetId: string, { version, first, length }: Cidr): { above: string[]; own: string } {
  const root = `${networkIdOf(subnetId)}:${version}:`
  const digits = toHex(version, first).slice(0, length >> 2)
  return { above: [...digits].map((_, depth) => root + digits.slice(0, depth)), own: root + digits }
}

export function subnetRangeKeys(subnet: Subnet): string[] {
  return rangesOf(subnet).flatMap((range) => {
    const { above, own } = triePath(subnet.id, range)
    return [`subnet-at:${own}`, ...above.map((node) => `subnet-below:${node}`)]
  })
}

/** The subnets of a network that overlap a range, found without visiting the others. */
export function subnetsOverlapping(cloud: Cloud, networkId: string, range: Cidr): Subnet[] {
  const { above, own } = triePath(networkId, range)
  return [...[...above, own].map((node) => `subnet-at:${node}`), `subnet-below:${own}`]
    .flatMap((key) => cloud.lookup<SubnetProperties>(key))
    .filter((subnet) => rangesOf(subnet).some((other) => overlaps(range, other)))
}

/** Whether the request's api-version knows of allocations from IPAM pools, which then show even when there are none. */
export function showsPools(cloud: Cloud): boolean {
  return cloud.apiVersion.isFrom('2024-01-01')
}

export function spaceOf(network: Resource<{ addressSpace?: AddressSpace }> | undefined): Cidr[] {
  return parseCidrs(network?.properties.addressSpace?.addressPrefixes)
}

export function checkInsideNetwork(cloud: Cloud, subnet: Subnet, space: readonly Cidr[]): void {
  if (rangesOf(subnet).every((range) => space.some((outer) => contains(outer, range)))) return
  cloud.refuse(
    subnetRangeRules['subnet-outside-vnet'],
    `Subnet '${subnet.name}' is not valid because its IP address range is outside the IP address range of virtual network '${lastSegment(networkIdOf(subnet.id))}'.`,
  )
}

/** An occupant that shows no address, as a gateway's instances do, is taken to have one in the first prefix. */
function hasAllocations(cloud: Cloud, subnet: Subnet, range: Cidr): boolean {
  return occupantsOf(cloud, subnet.id).some(({ source }) => {
    const address = parseAddress(source.properties.privateIPAddress as string | undefined)
    return address ? contains(range, address) : rangesOf(subnet)[0]?.first === range.first
  })
}

function isAmong(range: Cidr, ranges: readonly Cidr[]): boolean {
  return ranges.some((other) => other.length === range.length && contains(other, range))
}

function checkDroppedPrefixes(cloud: Cloud, previous: Subnet, ranges: readonly Cidr[]): void {
  for (const range of rangesOf(previous)) {
    if (isAmong(range, ranges) || !hasAllocations(cloud, previous, range)) continue
    cloud.refuse(
      subnetRangeRules['subnet-prefix-in-use'],
      `IpPrefix ${formatCidr(range)} on Subnet ${previous.name} has active allocations and cannot be deleted.`,
    )
  }
}

export function checkSubnetRanges({ cloud, resource: subnet, previous, isInline }: Write<SubnetProperties>): void {
  const networkId = networkIdOf(subnet.id)
  const networkName = lastSegment(networkId)
  const ranges = checkPrefixes(cloud, subnet.id, prefixesOf(subnet))
  if (ranges.some(({ version, length }) => (version === 'IPv4' ? length > 29 : length !== 64))) {
    cloud.refuse(
      subnetRangeRules['subnet-size'],
      `Subnet '${subnet.name}' is not valid in virtual network '${networkName}'.`,
    )
  }
  // The network checks its inline subnets itself, with its address space parsed once.
  if (!isInline) checkInsideNetwork(cloud, subnet, spaceOf(cloud.get(networkId)))
  // Whichever subnet moves onto a range finds the one that was there.
  const held = previous ? rangesOf(previous) : []
  const isTaken = (range: Cidr): boolean =>
    !isAmong(range, held) && subnetsOverlapping(cloud, networkId, range).some(({ id }) => !same(id, subnet.id))
  if (findOverlap(ranges) || ranges.some(isTaken)) {
    cloud.refuse(
      subnetRangeRules['subnets-overlap'],
      `Subnet '${subnet.name}' is not valid because its IP address range overlaps with that of an existing subnet in virtual network '${networkName}'.`,
    )
  }
  if (previous) checkDroppedPrefixes(cloud, previous, ranges)
}
