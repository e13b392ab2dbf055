import { azureDocs, defineRules, same } from '../../../../arm/door.ts'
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
/** Beside Azure's own, which a gateway may have and a peer may not. */
const RESERVED_ASNS = ['8074', '8075', '12076', '65517', '65518', '65519', '65520']

export const BGP_FAQ = azureDocs('includes/vpn-gateway-faq-bgp-include')

export const bgpRules = defineRules(NETWORK, ['virtualNetworkGateways', 'virtualHubs/bgpConnections'], {
  'bgp-reserved-asn': {
    summary: 'A gateway, or the peer of a hub or route server, has an autonomous system number that Azure reserves.',
    cases: [
      {
        on: 'virtualNetworkGateways',
        forbids: { 'properties.bgpSettings.asn': RESERVED_ASNS },
        message: 'The ASN {properties.bgpSettings.asn} of {id} is reserved by Azure.',
      },
      {
        on: 'virtualHubs/bgpConnections',
        forbids: { 'properties.peerAsn': [String(AZURE_ASN), ...RESERVED_ASNS] },
        message: 'The ASN {properties.peerAsn} of {id} is reserved by Azure.',
      },
    ],
    evidence: [BGP_FAQ],
    wayOut: 'Use a private number from 64512 to 65514, or from 65521 to 65534.',
  },
})

/** What the user sent for one instance of a gateway. Its ID keeps the user's letter case. */
export function customPeering(settings: BgpSettings | undefined, instanceId: string | undefined): PeeringAddress {
  const entry = settings?.bgpPeeringAddresses?.find(({ ipconfigurationId }) => same(ipconfigurationId, instanceId))
  return {
    ipconfigurationId: entry?.ipconfigurationId ?? instanceId,
    customBgpIpAddresses: entry?.customBgpIpAddresses ?? [],
  }
}
