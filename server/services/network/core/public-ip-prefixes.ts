import { azureDocs, type Cloud, defineRules, type Resource, type Service, type Write } from '../../../arm/door.ts'
import { backReferences } from '../../shared/relations.ts'
import { ADDRESS_BITS, type Cidr, formatCidr, ipVersionOf, parseCidr } from '../cidr.ts'
import type { Link } from '../links.ts'
import { networkType } from '../network-type.ts'
import {
  addressesOf,
  allocatePublicRange,
  findFreeBlock,
  isPublicAddressFree,
  isPublicRangeFree,
  PUBLIC_IP,
  PUBLIC_IP_PREFIX,
  publicRangeKeys,
} from '../public-addresses.ts'
import { NETWORK } from '../rules.ts'
import type { CustomPrefixProperties } from './custom-ip-prefixes.ts'
import { FRONTEND } from './load-balancers/model.ts'

export interface PrefixProperties {
  ipPrefix?: string | undefined
  prefixLength?: number
  publicIPAddressVersion?: string
  customIPPrefix?: Link
  [field: string]: unknown
}

/** A /21, the largest that Azure grants on request. */
const MAX_HOST_BITS = 11

const rules = defineRules(NETWORK, 'publicIPPrefixes', {
  'public-ip-prefix-missing': {
    summary: 'A public IP address is taken from a prefix that does not exist.',
    types: 'publicIPAddresses',
    status: 404,
    code: 'NotFound',
    basis: 'recorded',
  },
  'public-ip-prefix-full': {
    summary: 'A public IP prefix has no room for the address that is taken from it.',
    types: 'publicIPAddresses',
    code: 'PublicIpPrefixOutOfIpAddresses',
  },
  'custom-ip-prefix-full': {
    summary: 'A custom IP prefix has no room for the public IP prefix that is taken from it.',
  },
  'public-ip-prefix-length': {
    summary: 'The length of a prefix does not suit its IP version.',
    evidence: [azureDocs('articles/virtual-network/ip-services/public-ip-address-prefix')],
  },
  'public-ip-prefix-delete-in-use': {
    summary: 'A public IP prefix is deleted while an address, a NAT gateway or a load balancer uses it.',
    inUse: true,
    code: 'InUsePublicIpPrefixCannotBeDeleted',
    basis: 'inferred',
    evidence: [azureDocs('articles/virtual-network/ip-services/public-ip-address-prefix')],
  },
})

/** The lowest free address of a prefix. Undefined for a prefix that the emulator cannot know. */
export function addressFromPrefix(cloud: Cloud, prefixId: string): string | undefined {
  const range = parseCidr(cloud.get<PrefixProperties>(prefixId)?.properties.ipPrefix)
  if (!range) {
    if (cloud.knows(prefixId)) cloud.refuse(rules['public-ip-prefix-missing'], `Resource ${prefixId} not found.`)
    return undefined
  }
  for (const address of addressesOf(range)) if (isPublicAddressFree(cloud, address)) return address
  cloud.refuse(rules['public-ip-prefix-full'], `Public IP prefix ${prefixId} has no free address.`)
  return undefined
}

function newRange({ cloud, resource: { id, properties } }: Write<PrefixProperties>): Cidr | undefined {
  const version = ipVersionOf(properties.publicIPAddressVersion)
  properties.prefixLength ??= ADDRESS_BITS[version] - 4
  const length = properties.prefixLength
  const hostBits = ADDRESS_BITS[version] - length
  if (!Number.isInteger(hostBits) || hostBits < 1 || hostBits > MAX_HOST_BITS) {
    cloud.refuse(
      rules['public-ip-prefix-length'],
      `Prefix length ${length} of ${id} is not valid for an ${version} prefix.`,
    )
    return undefined
  }
  const customId = properties.customIPPrefix?.id
  const custom = parseCidr(cloud.get<CustomPrefixProperties>(customId)?.properties.cidr)
  if (!custom) return allocatePublicRange(cloud, String(properties.resourceGuid), version, length)
  const range =
    custom.version === version ? findFreeBlock(custom, length, (block) => isPublicRangeFree(cloud, block)) : undefined
  if (!range)
    cloud.refuse(
      rules['custom-ip-prefix-full'],
      `Custom IP prefix ${customId} has no free ${version} range of length ${length}.`,
    )
  return range
}

export const publicIpPrefixes: Service = {
  rules: [rules],
  types: [
    networkType<PrefixProperties>({
      type: PUBLIC_IP_PREFIX,
      defaults: {
        sku: { name: 'Standard', tier: 'Regional' },
        properties: { publicIPAddressVersion: 'IPv4', ipTags: [] },
      },
      tidiesReferences: true,
      constraints: [{ immutable: ['properties.prefixLength', 'properties.publicIPAddressVersion'] }],
      lookupKeys: ({ properties }: Resource<PrefixProperties>): string[] =>
        publicRangeKeys(parseCidr(properties.ipPrefix)),
      shape(write: Write<PrefixProperties>): void {
        const { properties } = write.resource
        delete properties.natGateway
        delete properties.loadBalancerFrontendIpConfiguration
        const range = parseCidr(properties.ipPrefix) ?? newRange(write)
        if (!range) return
        properties.ipPrefix = formatCidr(range)
        properties.prefixLength ??= range.length
      },
      present({ id, properties }: Resource<PrefixProperties>, cloud: Cloud): void {
        properties.publicIPAddresses = backReferences(cloud, id, PUBLIC_IP)
        properties.natGateway = backReferences(cloud, id, 'Microsoft.Network/natGateways')?.[0]
        properties.loadBalancerFrontendIpConfiguration = backReferences(cloud, id, FRONTEND)?.[0]
      },
    }),
  ],
}
