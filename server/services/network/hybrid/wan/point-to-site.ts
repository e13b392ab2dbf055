// A hub's point-to-site gateway, and the server configurations that say how its clients sign in.

import type { Call, Case, Service, Write } from '../../../../arm/door.ts'
import { defineRules, defineType, providerDocs, regionOf } from '../../../../arm/door.ts'
import type { Answer } from '../../../../common/http.ts'
import { listsReferrers } from '../../../shared/relations.ts'
import { acceptWithoutResult, acceptWithResource, profileUrl } from '../../actions.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import type { Link } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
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

interface RadiusServer {
  radiusServerSecret?: string
}

interface ServerProperties extends RadiusServer {
  vpnProtocols?: string[]
  radiusServers: RadiusServer[]
}

const SERVER_CONFIGURATION = 'Microsoft.Network/vpnServerConfigurations'

/** A kind of authentication needs any one of its settings. */
function authenticatesBy(kind: string, ...settings: string[]): Case {
  return {
    when: { 'properties.vpnAuthenticationTypes': kind },
    forbids: Object.fromEntries(settings.map((path) => [path, false])),
    message: `The settings for ${kind} authentication are not specified in {id}.`,
  }
}

const rules = defineRules(NETWORK, 'vpnServerConfigurations', {
  'vpn-server-authentication-incomplete': {
    summary:
      'A VPN server configuration chooses a kind of authentication, and lacks its certificates, servers or tenant.',
    cases: [
      authenticatesBy('Certificate', 'properties.vpnClientRootCertificates'),
      authenticatesBy('Radius', 'properties.radiusServerAddress', 'properties.radiusServers'),
      authenticatesBy('AAD', 'properties.aadAuthenticationParameters.aadTenant'),
    ],
    evidence: [providerDocs('vpn_server_configuration')],
  },
})

function shapeServer({ resource: { properties } }: Write<ServerProperties>): void {
  if (!properties.vpnProtocols?.length) properties.vpnProtocols = ['OpenVPN', 'IkeV2']
  // Azure never gives these back, and nothing here needs them.
  for (const server of [properties, ...properties.radiusServers]) delete server.radiusServerSecret
}

export const pointToSite: Service = {
  rules: [rules],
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
    networkType<ServerProperties>({
      type: SERVER_CONFIGURATION,
      inline: { configurationPolicyGroups: { keepWhenOmitted: true } },
      defaults: {
        properties: {
          vpnAuthenticationTypes: ['Certificate'],
          vpnClientRootCertificates: [],
          vpnClientRevokedCertificates: [],
          radiusServers: [],
          radiusServerRootCertificates: [],
          radiusClientRootCertificates: [],
          vpnClientIpsecPolicies: [],
        },
      },
      constraints: [{ inUse: true }],
      shape: shapeServer,
      present: listsReferrers({ p2SVpnGateways: POINT_TO_SITE_GATEWAY }),
    }),
    networkType({
      type: `${SERVER_CONFIGURATION}/configurationPolicyGroups`,
      defaults: { properties: { isDefault: false, priority: 0, policyMembers: [] } },
      constraints: [{ inUse: true }],
    }),
  ],
}
