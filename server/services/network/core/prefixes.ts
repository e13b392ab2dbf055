import { type Cloud, defineRules } from '../../../arm/door.ts'
import { type Cidr, formatCidr, parseCidr, parseCidrs } from '../cidr.ts'
import { NETWORK } from '../rules.ts'

export const prefixRules = defineRules(NETWORK, ['virtualNetworks', 'virtualNetworks/subnets', 'routeTables/routes'], {
  'address-prefix-malformed': {
    summary: 'An address prefix is not in CIDR notation.',
    code: 'InvalidAddressPrefixFormat',
    basis: 'recorded',
    evidence: ['https://github.com/Azure/azure-service-operator/issues/997'],
  },
  'address-prefix-unaligned': {
    summary: 'An address prefix has bits set beyond its length, as 10.0.1.0/16 has.',
    code: 'InvalidCIDRNotation',
  },
})

/** Parses the prefixes that a resource was given, and refuses any that is no proper CIDR block. */
export function checkPrefixes(cloud: Cloud, resourceId: string, prefixes: readonly string[]): Cidr[] {
  for (const prefix of prefixes) {
    const range = parseCidr(prefix)
    if (!range) {
      cloud.refuse(
        prefixRules['address-prefix-malformed'],
        `Address prefix ${prefix} of resource ${resourceId} is not formatted correctly. It should follow CIDR notation, for example 10.0.0.0/24.`,
      )
    } else if (!range.isAligned) {
      cloud.refuse(
        prefixRules['address-prefix-unaligned'],
        `The address prefix ${prefix} in resource ${resourceId} has an invalid CIDR notation. For the given prefix length, the address prefix should be ${formatCidr(range)}.`,
      )
    }
  }
  return parseCidrs(prefixes)
}
