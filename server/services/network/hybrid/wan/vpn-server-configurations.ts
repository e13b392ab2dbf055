// How the clients of a hub's point-to-site gateway sign in.

import type { Cloud } from '../../../../arm/cloud.ts'
import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type Resource, type Service, type Write } from '../../../../arm/service.ts'
import { backReferences } from '../../../shared/relations.ts'
import { generalRules } from '../../general-rules.ts'
import type { Link } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { isOneOf } from '../../values.ts'
import { POINT_TO_SITE_GATEWAY } from '../type-names.ts'

interface RadiusServer {
  radiusServerAddress?: string
  radiusServerSecret?: string
}

interface ServerProperties extends RadiusServer {
  vpnProtocols?: string[]
  vpnAuthenticationTypes: string[]
  vpnClientRootCertificates: object[]
  radiusServers: RadiusServer[]
  aadAuthenticationParameters?: { aadTenant?: string }
  p2SVpnGateways?: Link[] | undefined
}

const SERVER_CONFIGURATION = 'Microsoft.Network/vpnServerConfigurations'
const POLICY_GROUP = `${SERVER_CONFIGURATION}/configurationPolicyGroups`

const rules = defineRules(NETWORK, 'vpnServerConfigurations', {
  'vpn-server-authentication-incomplete': {
    summary:
      'A VPN server configuration chooses a kind of authentication, and lacks its certificates, servers or tenant.',
    evidence: [providerDocs('vpn_server_configuration')],
  },
})

function shapeServer({ resource: { properties } }: Write<ServerProperties>): void {
  if (!properties.vpnProtocols?.length) properties.vpnProtocols = ['OpenVPN', 'IkeV2']
  // Azure never gives these back, and nothing here needs them.
  for (const server of [properties, ...properties.radiusServers]) delete server.radiusServerSecret
}

function checkServer({ cloud, resource: { id, properties } }: Write<ServerProperties>): void {
  const settings = {
    Certificate: properties.vpnClientRootCertificates.length,
    Radius: properties.radiusServerAddress || properties.radiusServers.length,
    AAD: properties.aadAuthenticationParameters?.aadTenant,
  }
  for (const [kind, given] of Object.entries(settings)) {
    if (given || !isOneOf(kind, properties.vpnAuthenticationTypes)) continue
    cloud.refuse(
      rules['vpn-server-authentication-incomplete'],
      `The settings for ${kind} authentication are not specified in ${id}.`,
    )
  }
}

export const vpnServerConfigurations: Service = {
  rules: [rules],
  types: [
    defineType<ServerProperties>({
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
      shape: shapeServer,
      check: checkServer,
      present({ id, properties }: Resource<ServerProperties>, cloud: Cloud): void {
        properties.p2SVpnGateways = backReferences(cloud, id, POINT_TO_SITE_GATEWAY)
      },
    }),
    generalRules({ type: SERVER_CONFIGURATION, inUse: {} }),
    defineType({ type: POLICY_GROUP, defaults: { properties: { isDefault: false, priority: 0, policyMembers: [] } } }),
    generalRules({ type: POLICY_GROUP, inUse: {} }),
  ],
}
