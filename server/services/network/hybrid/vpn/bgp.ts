import { same } from '../../../../arm/ids.ts'
import { azureDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import type { Write } from '../../../../arm/service.ts'
import { NETWORK } from '../../rules.ts'

export interface PeeringAddress {
  ipconfigurationId?: string | undefined
  defaultBgpIpAddresses?: string[]
  customBgpIpAddresses?: string[]
  tunnelIpAddresses?: string[]
}

export interface BgpSettings {
  asn?: number
  peerWeight?: number
  bgpPeeringAddress?: string
  bgpPeeringAddresses?: PeeringAddress[]
}

export const AZURE_ASN = 65515
const RESERVED_ASNS = [8074, 8075, 12076, AZURE_ASN, 65517, 65518, 65519, 65520]

export const BGP_FAQ = azureDocs('includes/vpn-gateway-faq-bgp-include')

export const bgpRules = defineRules(NETWORK, ['virtualNetworkGateways', 'virtualHubs/bgpConnections'], {
  'bgp-reserved-asn': {
    summary: 'A gateway, or the peer of a hub or route server, has an autonomous system number that Azure reserves.',
    evidence: [BGP_FAQ],
    wayOut: 'Use a private number from 64512 to 65514, or from 65521 to 65534.',
  },
})

export function checkAsn({ cloud, resource }: Write<unknown>, asn: number | undefined): void {
  if (asn !== undefined && RESERVED_ASNS.includes(asn)) {
    cloud.refuse(bgpRules['bgp-reserved-asn'], `The ASN ${asn} of ${resource.id} is reserved by Azure.`)
  }
}

/** What the user sent for one instance of a gateway. Its ID keeps the user's letter case. */
export function customPeering(settings: BgpSettings | undefined, instanceId: string | undefined): PeeringAddress {
  const entry = settings?.bgpPeeringAddresses?.find(({ ipconfigurationId }) => same(ipconfigurationId, instanceId))
  return {
    ipconfigurationId: entry?.ipconfigurationId ?? instanceId,
    customBgpIpAddresses: entry?.customBgpIpAddresses ?? [],
  }
}
