import { type Call, defineType, regionOf, type Service, type Write } from '../../../../arm/door.ts'
import type { Answer } from '../../../../common/http.ts'
import { acceptWithoutResult, acceptWithResource, profileUrl } from '../../actions.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import type { Link } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { POINT_TO_SITE_GATEWAY } from '../type-names.ts'
import { GATEWAY_IN_HUB, type Resident } from './hub-residents.ts'
import { type Routed, shapeGatewayRouting } from './routing.ts'

interface GatewayProperties extends Resident {
  vpnServerConfiguration?: Link
  vpnServerConfigurationLocation?: string | undefined
}

interface PoolProperties extends Routed {
  vpnClientAddressPool?: { addressPrefixes?: string[] }
}

export const pointToSite: Service = {
  types: [
    networkType<GatewayProperties>({
      type: POINT_TO_SITE_GATEWAY,
      inline: { p2SConnectionConfigurations: { segment: 'p2sConnectionConfigurations' } },
      defaults: {
        properties: {
          vpnGatewayScaleUnit: 1,
          vpnGatewayDetachStatus: 'Attached',
          customDnsServers: [],
          isRoutingPreferenceInternet: false,
          useRadiusProxyIPs: false,
          radiusProxyIPs: [],
        },
      },
      constraints: [...GATEWAY_IN_HUB, { required: 'properties.vpnServerConfiguration.id' }],
      shape({ cloud, resource: { properties } }: Write<GatewayProperties>): void {
        properties.vpnServerConfigurationLocation = regionOf(cloud, properties.vpnServerConfiguration?.id)
      },
      endpoints: {
        'POST generatevpnprofile': (call: Call<GatewayProperties>): Answer =>
          call.accepted({ profileUrl: profileUrl(call) }),
        'POST reset': acceptWithResource,
        'POST getP2sVpnConnectionHealth': acceptWithResource,
        'POST disconnectP2sVpnConnections': acceptWithoutResult,
      },
    }),
    defineType<PoolProperties>({
      type: `${POINT_TO_SITE_GATEWAY}/p2sConnectionConfigurations`,
      defaults: { properties: { enableInternetSecurity: true } },
      shape: shapeGatewayRouting,
      check({ cloud, resource: { id, properties } }: Write<PoolProperties>): void {
        checkPrefixes(cloud, id, properties.vpnClientAddressPool?.addressPrefixes ?? [])
      },
    }),
  ],
}
