// NAT rules of virtual network gateways and of the VPN gateways in hubs.

import { same } from '../../../../arm/ids.ts'
import { azureDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type Service, type Write } from '../../../../arm/service.ts'
import { addressCount, parseAddressOrCidr } from '../../cidr.ts'
import { generalRules } from '../../general-rules.ts'
import { NETWORK } from '../../rules.ts'
import { NETWORK_GATEWAY, VPN_GATEWAY } from '../type-names.ts'

interface NatRuleProperties {
  type: string
  internalMappings: { addressSpace?: string }[]
  externalMappings: { addressSpace?: string }[]
}

const rules = defineRules(NETWORK, ['virtualNetworkGateways/natRules', 'vpnGateways/natRules'], {
  'gateway-nat-mappings-unequal': {
    summary: 'A static NAT rule maps ranges of different sizes.',
    evidence: [azureDocs('includes/vpn-gateway-faq-nat-include')],
  },
})

function mappedCount(mappings: NatRuleProperties['internalMappings']): bigint {
  return addressCount(mappings.flatMap(({ addressSpace }) => parseAddressOrCidr(addressSpace) ?? []))
}

function checkMappings({ cloud, resource: { id, properties } }: Write<NatRuleProperties>): void {
  if (!same(properties.type, 'Static')) return
  if (mappedCount(properties.internalMappings) === mappedCount(properties.externalMappings)) return
  cloud.refuse(
    rules['gateway-nat-mappings-unequal'],
    `The internal and external mappings of the static NAT rule ${id} must be of the same size.`,
  )
}

export const natRules: Service = {
  rules: [rules],
  types: [NETWORK_GATEWAY, VPN_GATEWAY].flatMap((gateway) => [
    defineType<NatRuleProperties>({
      type: `${gateway}/natRules`,
      defaults: { properties: { type: 'Static', mode: 'EgressSnat', internalMappings: [], externalMappings: [] } },
      check: checkMappings,
    }),
    generalRules({ type: `${gateway}/natRules`, inUse: {} }),
  ]),
}
