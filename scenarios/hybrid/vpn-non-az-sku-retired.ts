import { ArmError, azureDocs, type Write } from '../../server/arm/door.ts'
import { valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { NETWORK_GATEWAY } from '../../server/services/network/hybrid/type-names.ts'

export const vpnNonAzSkuRetired = defineScenario({
  name: 'vpn-non-az-sku-retired',
  symptom: 'NonAzSkusNotAllowedForVPNGateway on a new virtual network gateway with the SKU VpnGw1 to VpnGw5.',
  summary:
    'Since November 2025, Azure creates VPN gateways only with the Basic SKU or one that ends in AZ. The rule gateway-non-az-sku-retired refuses the others from that date, and this does so on any date.',
  wayOut: 'Use VpnGw1AZ to VpnGw5AZ, and give the public IP addresses zones.',
  types: [NETWORK_GATEWAY],
  basis: 'reported',
  evidence: [azureDocs('articles/vpn-gateway/gateway-sku-consolidation')],
  onWrite({ resource, previous }: Write, { fire }: ScenarioContext): void {
    const sku = String(valueAt(resource, 'properties.sku.name'))
    if (previous || !/^VpnGw\d$/i.test(sku) || !fire()) return
    throw new ArmError(
      400,
      'NonAzSkusNotAllowedForVPNGateway',
      `The non-AZ SKU ${sku} is no longer allowed for a new VPN gateway.`,
    )
  },
})
