// IP address management: pools, the pools inside them, and static CIDRs.

import type { Call, Cloud, Removal, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, defineType, regionOf } from '../../../../arm/door.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { addressCount, type Cidr, contains, findOverlap, formatCidr, parseCidrs } from '../../cidr.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import { parentIdOf } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { AS_SPECIFIED, withSystemData } from '../conventions.ts'
import { MANAGER } from './managers.ts'
import { grow, type PoolUser, poolKey, prefixesHeld, takenFrom } from './pool-space.ts'

interface PoolProperties {
  addressPrefixes: string[]
  parentPoolName?: string
  ipAddressType?: string[]
}

interface StaticCidrProperties {
  addressPrefixes: string[]
  numberOfIPAddressesToAllocate?: string
  totalNumberOfIPAddresses?: string
}

const POOL = `${MANAGER}/ipamPools`
const STATIC_CIDR = `${POOL}/staticCidrs`

const rules = defineRules(NETWORK, [POOL, STATIC_CIDR], {
  'ipam-prefix-unavailable': {
    summary: 'A child pool or a static CIDR has a prefix outside its pool, or one that is already allocated.',
  },
  'ipam-pool-in-use': {
    summary: 'A pool is deleted, or loses a prefix, while a child pool or a network holds addresses from it.',
    types: POOL,
  },
})

export function spaceOfPool(cloud: Cloud, poolId: string): Cidr[] {
  return parseCidrs(cloud.get<PoolProperties>(poolId)?.properties.addressPrefixes)
}

function parentPoolOf(pool: Resource<PoolProperties>): string[] {
  return pool.properties.parentPoolName ? [`${parentIdOf(pool)}/ipamPools/${pool.properties.parentPoolName}`] : []
}

function outside(space: readonly Cidr[], ranges: readonly Cidr[]): Cidr | undefined {
  return ranges.find((range) => !space.some((outer) => contains(outer, range)))
}

function checkAvailable(cloud: Cloud, poolId: string, userId: string, ranges: readonly Cidr[]): void {
  const bad =
    outside(spaceOfPool(cloud, poolId), ranges) ?? findOverlap([...ranges, ...takenFrom(cloud, poolId, userId)])?.[1]
  if (bad)
    cloud.refuse(
      rules['ipam-prefix-unavailable'],
      `The prefix ${formatCidr(bad)} is not available to ${userId} in pool ${poolId}.`,
    )
}

function shapePool({ cloud, resource }: Write<PoolProperties>): void {
  resource.location ??= regionOf(cloud, resource.id)
  resource.properties.ipAddressType = [
    ...new Set(parseCidrs(resource.properties.addressPrefixes).map(({ version }) => version)),
  ]
}

function checkPool({ cloud, resource }: Write<PoolProperties>): void {
  const space = checkPrefixes(cloud, resource.id, resource.properties.addressPrefixes)
  for (const parentId of parentPoolOf(resource)) checkAvailable(cloud, parentId, resource.id, space)
  const stranded = outside(space, takenFrom(cloud, resource.id))
  if (stranded)
    cloud.refuse(
      rules['ipam-pool-in-use'],
      `Pool ${resource.id} must keep ${formatCidr(stranded)}, which is allocated.`,
    )
}

/** A static CIDR gives either its prefixes or a number. Clients that send both repeat what they read. */
function shapeStaticCidr(write: Write<StaticCidrProperties>): void {
  const { cloud, resource, previous } = write
  const { properties } = resource
  const poolId = parentIdOf(resource)
  if (properties.addressPrefixes.length === 0) {
    const pool = { space: spaceOfPool(cloud, poolId), taken: takenFrom(cloud, poolId, resource.id) }
    const wanted = properties.numberOfIPAddressesToAllocate
    const isUnchanged = previous && previous.properties.numberOfIPAddressesToAllocate === wanted
    properties.addressPrefixes = grow(write, isUnchanged ? previous.properties.addressPrefixes : [], wanted, pool)
  }
  properties.totalNumberOfIPAddresses = String(addressCount(parseCidrs(properties.addressPrefixes)))
}

function usage({ cloud, id, resource }: Call<PoolProperties>): Answer {
  const taken = takenFrom(cloud, id.key)
  const total = addressCount(spaceOfPool(cloud, id.key))
  return ok({
    addressPrefixes: resource.properties.addressPrefixes,
    allocatedAddressPrefixes: taken.map(formatCidr),
    totalNumberOfIPAddresses: String(total),
    numberOfAllocatedIPAddresses: String(addressCount(taken)),
    numberOfAvailableIPAddresses: String(total - addressCount(taken)),
  })
}

function associations({ cloud, resource: { id: poolId } }: Call<PoolProperties>): Answer {
  const users = cloud.lookup<PoolUser>(poolKey(poolId))
  return ok({
    value: users.map((user) => ({ resourceId: user.id, poolId, addressPrefixes: prefixesHeld(poolId, user) })),
  })
}

export const addressPools: Service = {
  rules: [rules],
  types: [
    networkType<PoolProperties>({
      type: POOL,
      conventions: AS_SPECIFIED,
      defaults: { properties: { addressPrefixes: [] } },
      maxNameLength: 64,
      constraints: [{ required: 'properties.addressPrefixes' }],
      lookupKeys: (pool: Resource<PoolProperties>): string[] => parentPoolOf(pool).map(poolKey),
      shape: shapePool,
      check: checkPool,
      afterRemove({ cloud, resource }: Removal<PoolProperties>): void {
        const [user] = cloud.lookup(poolKey(resource.id))
        if (user)
          cloud.refuse(
            rules['ipam-pool-in-use'],
            `Pool ${resource.id} cannot be deleted while ${user.id} holds addresses from it.`,
          )
      },
      endpoints: { 'POST getPoolUsage': usage, 'POST listAssociatedResources': associations },
    }),
    defineType<StaticCidrProperties>({
      type: STATIC_CIDR,
      defaults: { properties: { addressPrefixes: [] } },
      lookupKeys: (cidr: Resource<StaticCidrProperties>): string[] => [poolKey(parentIdOf(cidr))],
      shape: shapeStaticCidr,
      check({ cloud, resource }: Write<StaticCidrProperties>): void {
        const ranges = checkPrefixes(cloud, resource.id, resource.properties.addressPrefixes)
        checkAvailable(cloud, parentIdOf(resource), resource.id, ranges)
      },
    }),
    ...[POOL, STATIC_CIDR].map(withSystemData),
  ],
}
