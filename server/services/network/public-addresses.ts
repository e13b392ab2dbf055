// Public addresses come from the ranges set aside for benchmarks and documentation, which route nowhere.
import { type Cloud, emulatorFailure } from '../../arm/door.ts'
import { digest } from '../../common/digest.ts'
import { ADDRESS_BITS, blockOf, type Cidr, formatAddress, type IpVersion, parseCidr, sizeOf } from './cidr.ts'

export const PUBLIC_IP = 'Microsoft.Network/publicIPAddresses'
export const PUBLIC_IP_PREFIX = 'Microsoft.Network/publicIPPrefixes'

export interface PublicIpProperties {
  ipAddress?: string | undefined
  publicIPAddressVersion?: string
  publicIPAllocationMethod?: string
  publicIPPrefix?: { id?: string }
  dnsSettings?: { domainNameLabel?: string; domainNameLabelScope?: string; fqdn?: string; reverseFqdn?: string }
  [field: string]: unknown
}

const ADDRESS_POOLS = { IPv4: '198.18.0.0/16', IPv6: '2001:db8::/112' }
const PREFIX_POOLS = { IPv4: '198.19.0.0/17', IPv6: '2001:db8:1::/112' }
const PLATFORM_POOL = parseCidr('198.19.128.0/17') as Cidr

/** For `lookupKeys`, so that `cloud.lookup('ip:ADDRESS')` finds the holder and nothing else is given the address. */
export function publicAddressKey(address: string | undefined): string | undefined {
  return address && `ip:${address}`
}

/** For `lookupKeys`, so that `cloud.lookup('host:FQDN')` finds the holder. */
export function hostKey(host: string | undefined): string | undefined {
  return host && `host:${host}`
}

export function isPublicAddressFree(cloud: Cloud, address: string): boolean {
  return cloud.count(`ip:${address}`) === 0
}

export function* addressesOf({ version, first, last }: Cidr): Generator<string> {
  for (let address = first; address <= last; address++) yield formatAddress(version, address)
}

/** The first block of `length` in the pool for which `isFree` holds, from a place that the seed picks or from its start. */
export function findFreeBlock(
  pool: Cidr,
  length: number,
  isFree: (block: Cidr) => boolean,
  seed?: string,
): Cidr | undefined {
  const size = 1n << BigInt(ADDRESS_BITS[pool.version] - length)
  const slots = sizeOf(pool) / size
  const start = seed === undefined ? 0n : digest(seed.toLowerCase()).readBigUInt64BE()
  for (let step = 0n; step < slots; step++) {
    const block = blockOf(pool.version, pool.first + ((start + step) % slots) * size, length)
    if (isFree(block)) return block
  }
  return undefined
}

function allocate(pool: string, length: number, isFree: (block: Cidr) => boolean, seed: string): Cidr {
  const block = findFreeBlock(parseCidr(pool) as Cidr, length, isFree, seed)
  if (!block) throw emulatorFailure('FauxzureAddressesExhausted', `Fauxzure has given out all of ${pool}.`)
  return block
}

/** An address that no stored resource lists in `publicAddressKey`. Give each address of one resource its own seed. */
export function allocatePublicAddress(cloud: Cloud, seed: string, version: IpVersion = 'IPv4'): string {
  const isFree = ({ first }: Cidr): boolean => isPublicAddressFree(cloud, formatAddress(version, first))
  return formatAddress(version, allocate(ADDRESS_POOLS[version], ADDRESS_BITS[version], isFree, seed).first)
}

/** An address of Azure's own, which resources may share. It depends on the owner alone, whose addresses differ by `index`. */
export function platformAddress(owner: string, index = 0): string {
  const place = BigInt(digest(owner).readUInt32BE() + index) % sizeOf(PLATFORM_POOL)
  return formatAddress('IPv4', PLATFORM_POOL.first + place)
}

/** For the `lookupKeys` of a public IP prefix. */
export function publicRangeKeys(range: Cidr | undefined): string[] {
  return range ? [...addressesOf(range)].map((address) => `public-range:${address}`) : []
}

export function isPublicRangeFree(cloud: Cloud, range: Cidr): boolean {
  return publicRangeKeys(range).every((key) => cloud.count(key) === 0)
}

export function allocatePublicRange(cloud: Cloud, seed: string, version: IpVersion, length: number): Cidr {
  return allocate(PREFIX_POOLS[version], length, (block) => isPublicRangeFree(cloud, block), seed)
}
