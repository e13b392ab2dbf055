import { type Condition, defineRules, providerDocs, type Service, type Write } from '../../../../arm/door.ts'
import { parseAddress } from '../../cidr.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import type { BgpSettings } from './bgp.ts'

export interface LocalGatewayProperties {
  gatewayIpAddress?: string
  fqdn?: string
  localNetworkAddressSpace: { addressPrefixes: string[] }
  bgpSettings?: BgpSettings
}

const rules = defineRules(NETWORK, ['localNetworkGateways', 'vpnSites'], {
  'vpn-device-without-address': {
    summary: 'A local network gateway, or a link of a VPN site, has neither a valid IP address nor an FQDN.',
    cases: [
      { on: 'localNetworkGateways', needs: hasAddressOrFqdn('gatewayIpAddress') },
      { on: 'vpnSites/vpnSiteLinks', needs: hasAddressOrFqdn('ipAddress') },
    ],
    message: 'Either a valid IP address or an FQDN must be specified for {id}.',
    evidence: [providerDocs('local_network_gateway'), providerDocs('vpn_site')],
  },
})

function hasAddressOrFqdn(addressField: string): Condition {
  return ({ resource: { properties } }: Write<Record<string, string | undefined>>): unknown =>
    properties[addressField] ? parseAddress(properties[addressField]) : properties.fqdn
}

export const localGateways: Service = {
  rules: [rules],
  types: [
    networkType<LocalGatewayProperties>({
      type: 'Microsoft.Network/localNetworkGateways',
      defaults: { properties: { localNetworkAddressSpace: { addressPrefixes: [] } } },
      constraints: [{ inUse: true }],
      shape({ resource: { properties } }: Write<LocalGatewayProperties>): void {
        if (properties.bgpSettings) properties.bgpSettings.peerWeight ??= 0
      },
      check({ cloud, resource: { id, properties } }: Write<LocalGatewayProperties>): void {
        checkPrefixes(cloud, id, properties.localNetworkAddressSpace.addressPrefixes)
      },
    }),
  ],
}
