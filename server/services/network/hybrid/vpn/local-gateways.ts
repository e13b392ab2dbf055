import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type Service, type Write } from '../../../../arm/service.ts'
import { parseAddress } from '../../cidr.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import { generalRules } from '../../general-rules.ts'
import { NETWORK } from '../../rules.ts'
import type { BgpSettings } from './bgp.ts'

export interface LocalGatewayProperties {
  gatewayIpAddress?: string
  fqdn?: string
  localNetworkAddressSpace: { addressPrefixes: string[] }
  bgpSettings?: BgpSettings
}

const LOCAL_GATEWAY = 'Microsoft.Network/localNetworkGateways'

const rules = defineRules(NETWORK, ['localNetworkGateways', 'vpnSites'], {
  'vpn-device-without-address': {
    summary: 'A local network gateway, or a link of a VPN site, has neither a valid IP address nor an FQDN.',
    evidence: [providerDocs('local_network_gateway'), providerDocs('vpn_site')],
  },
})

export function checkDeviceAddress(
  { cloud, resource }: Write<unknown>,
  address: string | undefined,
  fqdn: string | undefined,
): void {
  if (address ? parseAddress(address) : fqdn) return
  cloud.refuse(
    rules['vpn-device-without-address'],
    `Either a valid IP address or an FQDN must be specified for ${resource.id}.`,
  )
}

export const localGateways: Service = {
  rules: [rules],
  types: [
    defineType<LocalGatewayProperties>({
      type: LOCAL_GATEWAY,
      defaults: { properties: { localNetworkAddressSpace: { addressPrefixes: [] } } },
      shape({ resource: { properties } }: Write<LocalGatewayProperties>): void {
        if (properties.bgpSettings) properties.bgpSettings.peerWeight ??= 0
      },
      check(write: Write<LocalGatewayProperties>): void {
        const { id, properties } = write.resource
        checkDeviceAddress(write, properties.gatewayIpAddress, properties.fqdn)
        checkPrefixes(write.cloud, id, properties.localNetworkAddressSpace.addressPrefixes)
      },
    }),
    generalRules({ type: LOCAL_GATEWAY, inUse: {} }),
  ],
}
