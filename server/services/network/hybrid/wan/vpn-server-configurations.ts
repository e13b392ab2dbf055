// How the clients of a hub's point-to-site gateway sign in.

import type { Case, Cloud, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, providerDocs } from '../../../../arm/door.ts'
import { backReferences } from '../../../shared/relations.ts'
import type { Link } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { POINT_TO_SITE_GATEWAY } from '../type-names.ts'

interface RadiusServer {
  radiusServerSecret?: string
}

interface ServerProperties extends RadiusServer {
  vpnProtocols?: string[]
  radiusServers: RadiusServer[]
  p2SVpnGateways?: Link[] | undefined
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

export const vpnServerConfigurations: Service = {
  rules: [rules],
  types: [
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
      present({ id, properties }: Resource<ServerProperties>, cloud: Cloud): void {
        properties.p2SVpnGateways = backReferences(cloud, id, POINT_TO_SITE_GATEWAY)
      },
    }),
    networkType({
      type: `${SERVER_CONFIGURATION}/configurationPolicyGroups`,
      defaults: { properties: { isDefault: false, priority: 0, policyMembers: [] } },
      constraints: [{ inUse: true }],
    }),
  ],
}
