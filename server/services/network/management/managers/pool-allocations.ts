// Virtual networks take their address space from a pool, and subnets their prefixes from their network's share.

import { extendType, type Resource, type Service, same, type Write } from '../../../../arm/door.ts'
import { type Cidr, contains, formatCidr, overlaps, parseCidr, parseCidrs } from '../../cidr.ts'
import { networkIdOf, rangesOf, SUBNET, type SubnetProperties, VIRTUAL_NETWORK } from '../../subnets.ts'
import { spaceOfPool } from './address-pools.ts'
import type { PoolAllocation, PoolUser, Room } from './pool-space.ts'
import { allocatedFrom, grow, poolKey, poolSpaceRules, takenFrom } from './pool-space.ts'

interface PooledSubnet extends SubnetProperties {
  ipamPoolPrefixAllocations?: PoolAllocation[]
}

/** Stands in for a pool that the emulator does not hold. */
const ASSUMED_SPACE = [parseCidr('10.128.0.0/9') as Cidr]

/**
 * Fills in each allocation, and gives all prefixes. A prefix that was chosen by hand stays,
 * and counts as taken from a pool that has it free: that is how an existing network joins a pool.
 */
function allocate(
  write: Write<unknown>,
  sent: readonly string[],
  [allocations, earlier = []]: [PoolAllocation[], PoolAllocation[] | undefined],
  roomIn: (poolId: string) => Room,
): string[] {
  const pooled = new Set(earlier.flatMap(({ allocatedAddressPrefixes = [] }) => allocatedAddressPrefixes))
  const chosen = sent.filter((prefix) => !pooled.has(prefix))
  const allocated = allocations.flatMap((allocation) => {
    const poolId = allocation.pool?.id ?? ''
    const room = roomIn(poolId)
    const held = [...allocatedFrom(poolId, earlier), ...chosen.filter((prefix) => isFree(parseCidr(prefix), room))]
    allocation.allocatedAddressPrefixes = grow(write, held, allocation.numberOfIpAddresses, room)
    return allocation.allocatedAddressPrefixes
  })
  return [...new Set([...allocated, ...chosen])]
}

function isFree(block: Cidr | undefined, { space, taken }: Room): boolean {
  return !!block && space.some((range) => contains(range, block)) && !taken.some((other) => overlaps(other, block))
}

function shapeNetwork(write: Write<PoolUser>): void {
  const { cloud, resource, previous } = write
  const { addressSpace } = resource.properties
  if (!addressSpace?.ipamPoolPrefixAllocations?.length) return
  addressSpace.addressPrefixes = allocate(
    write,
    addressSpace.addressPrefixes ?? [],
    [addressSpace.ipamPoolPrefixAllocations, previous?.properties.addressSpace?.ipamPoolPrefixAllocations],
    (poolId) => ({
      space: cloud.get(poolId) ? spaceOfPool(cloud, poolId) : ASSUMED_SPACE,
      taken: takenFrom(cloud, poolId, resource.id),
    }),
  )
}

function shapeSubnet(write: Write<PooledSubnet>): void {
  const { cloud, resource, previous } = write
  const { properties } = resource
  if (!properties.ipamPoolPrefixAllocations?.length) return
  const networkId = networkIdOf(resource.id)
  const shares = cloud.get<PoolUser>(networkId)?.properties.addressSpace?.ipamPoolPrefixAllocations
  const others = cloud.children<SubnetProperties>(networkId, 'subnets').filter(({ id }) => !same(id, resource.id))
  properties.addressPrefixes = allocate(
    write,
    rangesOf(resource).map(formatCidr),
    [properties.ipamPoolPrefixAllocations, previous?.properties.ipamPoolPrefixAllocations],
    (poolId) => ({ space: parseCidrs(allocatedFrom(poolId, shares)), taken: others.flatMap(rangesOf) }),
  )
  delete properties.addressPrefix
}

export const poolAllocations: Service = {
  rules: [poolSpaceRules],
  types: [
    extendType<PoolUser>({
      type: VIRTUAL_NETWORK,
      lookupKeys: ({ properties }: Resource<PoolUser>): string[] =>
        (properties.addressSpace?.ipamPoolPrefixAllocations ?? []).flatMap(({ pool }) =>
          pool?.id ? poolKey(pool.id) : [],
        ),
      shape: shapeNetwork,
    }),
    extendType<PooledSubnet>({ type: SUBNET, shape: shapeSubnet }),
  ],
}
