// What is taken from an IP address management pool. Nothing records it but the holders, through `lookupKeys`.

import { type Cloud, defineRules, type Resource, same, type Write } from '../../../../arm/door.ts'
import { ADDRESS_BITS, addressCount, blockOf, type Cidr, contains, formatCidr, parseCidrs, sizeOf } from '../../cidr.ts'
import type { Link } from '../../links.ts'
import { NETWORK } from '../../rules.ts'

export interface PoolAllocation {
  pool?: Link
  numberOfIpAddresses?: string
  allocatedAddressPrefixes?: string[]
}

/** A child pool, a static CIDR or a virtual network. */
export interface PoolUser {
  addressPrefixes?: string[]
  addressSpace?: { addressPrefixes?: string[]; ipamPoolPrefixAllocations?: PoolAllocation[] }
}

export interface Room {
  space: readonly Cidr[]
  taken: readonly Cidr[]
}

export const poolSpaceRules = defineRules(
  NETWORK,
  ['networkManagers/ipamPools/staticCidrs', 'virtualNetworks', 'virtualNetworks/subnets'],
  {
    'ipam-pool-exhausted': {
      summary: 'A pool has no free block for the number of addresses asked for, or that is no positive number.',
    },
  },
)

export const poolKey = (poolId: string): string => `ipam-pool:${poolId}`

export function allocatedFrom(poolId: string, allocations: PoolAllocation[] = []): string[] {
  return allocations.flatMap(({ pool, allocatedAddressPrefixes = [] }) =>
    same(pool?.id, poolId) ? allocatedAddressPrefixes : [],
  )
}

export function prefixesHeld(poolId: string, { properties }: Resource<PoolUser>): string[] {
  return properties.addressPrefixes ?? allocatedFrom(poolId, properties.addressSpace?.ipamPoolPrefixAllocations)
}

/** The blocks of a pool that anything but `exceptId` holds. */
export function takenFrom(cloud: Cloud, poolId: string, exceptId?: string): Cidr[] {
  const others = cloud.lookup<PoolUser>(poolKey(poolId)).filter(({ id }) => !same(id, exceptId))
  return parseCidrs(others.flatMap((user) => prefixesHeld(poolId, user)))
}

/** The lowest aligned block with at least `count` addresses that lies in the space and overlaps nothing taken. */
export function firstFit(space: readonly Cidr[], taken: readonly Cidr[], count: bigint): Cidr | undefined {
  const hostBits = count > 1n ? (count - 1n).toString(2).length : 0
  const size = 1n << BigInt(hostBits)
  const sorted = taken.toSorted((first, second) => Number(first.first - second.first))
  for (const range of space.filter((candidate) => sizeOf(candidate) >= size)) {
    let start = range.first
    for (const { version, first, last } of sorted) {
      if (version === range.version && first < start + size && last >= start) start = (last / size + 1n) * size
    }
    const block = blockOf(range.version, start, ADDRESS_BITS[range.version] - hostBits)
    if (contains(range, block)) return block
  }
  return undefined
}

/** The prefixes already held, and one more block if they are fewer than the number wanted. */
export function grow(
  { cloud, id }: Write<unknown>,
  held: readonly string[],
  wanted: string | undefined,
  { space, taken }: Room,
): string[] {
  const own = parseCidrs(held)
  const count = /^[1-9]\d{0,38}$/.test(wanted ?? '') ? BigInt(wanted ?? 0) : undefined
  if (count && count <= addressCount(own)) return [...held]
  const block = count && firstFit(space, [...taken, ...own], count - addressCount(own))
  if (!block)
    cloud.refuse(poolSpaceRules['ipam-pool-exhausted'], `The pool cannot allocate ${wanted} IP addresses to ${id.id}.`)
  return block ? [...held, formatCidr(block)] : [...held]
}
