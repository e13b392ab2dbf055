// Addresses in a subnet. Nothing records them but their holders: a type lists its own in `lookupKeys`.

import { azureDocs, type Cloud, defineRules, providerIssue, type Resource, same } from '../../arm/door.ts'
import { type Cidr, contains, formatAddress, type IpVersion, parseAddress, parseCidrs } from './cidr.ts'
import { NETWORK } from './rules.ts'
import { prefixesOf, rangesOf, type SubnetProperties } from './subnets.ts'

export const privateAddressRules = defineRules(NETWORK, '*', {
  'static-ip-missing': {
    summary: 'The allocation method is Static, and no address is given.',
    code: 'PrivateIPAddressMissing',
    evidence: [providerIssue(15265)],
  },
  'static-ip-reserved': {
    summary: 'A static address is one of the five that Azure reserves in each subnet.',
    code: 'PrivateIPAddressInReservedRange',
    evidence: [providerIssue(4225)],
    wayOut: 'Avoid the first four addresses of the subnet, and its last.',
  },
  'static-ip-outside-subnet': {
    summary: 'A static address is malformed, or is not in the range of its subnet.',
    code: 'PrivateIPAddressNotInSubnet',
    evidence: [azureDocs('articles/azure-resource-manager/troubleshooting/common-deployment-errors')],
  },
  'static-ip-taken': {
    summary: 'A static address is already allocated to another resource.',
    code: 'PrivateIPAddressIsAllocated',
    evidence: ['https://github.com/F5Networks/terraform-azure-bigip-module/issues/63'],
  },
  'subnet-full': {
    summary: 'A subnet has no free address of the version asked for.',
    code: 'SubnetIsFull',
    evidence: ['https://github.com/Azure/karpenter-provider-azure/issues/734'],
  },
})

/** Stands in for the ranges of a subnet that the emulator does not hold. */
const ASSUMED_PREFIXES = ['10.0.0.0/16', 'fd00::/64']
/** Addresses are also counted in runs of these sizes, so that a search steps over the runs that are full. */
const RUNS = [4096n, 256n, 16n]

const addressKey = (subnetId: string, address: bigint): string => `private-ip:${subnetId}:${address}`
const runKey = (subnetId: string, address: bigint, run: bigint): string =>
  `private-run:${subnetId}:${run}:${address / run}`

/** For the `lookupKeys` of a type that holds addresses in a subnet. */
export function privateAddressKeys(subnetId: string | undefined, addresses: readonly (string | undefined)[]): string[] {
  return addresses.flatMap((text) => {
    const address = parseAddress(text)?.first
    if (!subnetId || address === undefined) return []
    return [addressKey(subnetId, address), ...RUNS.map((run) => runKey(subnetId, address, run))]
  })
}

/** The resources that hold an address of a subnet. */
export function holdersOf(cloud: Cloud, subnetId: string, address: Cidr): Resource[] {
  return cloud.lookup(addressKey(subnetId, address.first))
}

export function isReserved(range: Cidr, address: Cidr): boolean {
  return address.first < range.first + 4n || address.first === range.last
}

function rangesAt(cloud: Cloud, subnetId: string): Cidr[] {
  const subnet = cloud.get<SubnetProperties>(subnetId)
  return subnet ? rangesOf(subnet) : parseCidrs(ASSUMED_PREFIXES)
}

/** The length of the longest full run that begins at an address, or 0. The first run of a range begins at its fifth. */
function fullRunAt(cloud: Cloud, subnetId: string, range: Cidr, address: bigint): bigint {
  const start = address === range.first + 4n ? range.first : address
  const lengthOf = (run: bigint): bigint => start + run - address
  const fits = (run: bigint): boolean => start % run === 0n && start + run <= range.last
  const full = RUNS.find((run) => fits(run) && cloud.count(runKey(subnetId, address, run)) >= lengthOf(run))
  return full ? lengthOf(full) : 0n
}

/** The free addresses of a subnet, lowest first. */
export function* freeAddresses(cloud: Cloud, subnetId: string, version: IpVersion = 'IPv4'): Generator<string> {
  for (const range of rangesAt(cloud, subnetId).filter((candidate) => candidate.version === version)) {
    for (let address = range.first + 4n; address < range.last; address++) {
      const run = fullRunAt(cloud, subnetId, range, address)
      if (run > 0n) address += run - 1n
      else if (cloud.count(addressKey(subnetId, address)) === 0) yield formatAddress(version, address)
    }
  }
}

/** The lowest free addresses of a subnet. They stay free until a stored resource lists them in `privateAddressKeys`. */
export function allocatePrivateAddresses(cloud: Cloud, subnetId: string, count = 1, version?: IpVersion): string[] {
  const addresses: string[] = []
  for (const address of freeAddresses(cloud, subnetId, version)) {
    if (addresses.length < count) addresses.push(address)
    if (addresses.length >= count) return addresses
  }
  const subnet = cloud.get<SubnetProperties>(subnetId)
  cloud.refuse(
    privateAddressRules['subnet-full'],
    `Subnet ${subnet?.name} with address prefix ${subnet ? prefixesOf(subnet).join(', ') : ''} does not have enough capacity for ${count} IP addresses.`,
  )
  return addresses
}

/** Refuses a chosen address that is outside the subnet, reserved, or held by anything but `holderId`. */
export function checkStaticAddress(cloud: Cloud, holderId: string, subnetId: string, text: string): void {
  const address = parseAddress(text)
  const subnet = cloud.get<SubnetProperties>(subnetId)
  const range = address && subnet && rangesOf(subnet).find((candidate) => contains(candidate, address))
  const prefixes = subnet ? prefixesOf(subnet).join(', ') : subnetId
  if (!address || (subnet && !range)) {
    cloud.refuse(
      privateAddressRules['static-ip-outside-subnet'],
      `Private static IP address ${text} does not belong to the range of subnet prefix ${prefixes}.`,
    )
  } else if (range && isReserved(range, address)) {
    cloud.refuse(
      privateAddressRules['static-ip-reserved'],
      `Private static IP address ${text} falls within reserved IP range of subnet prefix ${prefixes}.`,
    )
  }
  const other = address && holdersOf(cloud, subnetId, address).find(({ id }) => !same(id, holderId))
  if (!other) return
  cloud.refuse(
    privateAddressRules['static-ip-taken'],
    `IP configuration ${holderId} is using the private IP address ${text} which is already allocated to resource ${other.id}.`,
  )
}
