// The site-to-site gateway of a hub, and its connections.

import type { Call, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, defineType, isWithin } from '../../../../arm/door.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { fillDefaults } from '../../../../common/json.ts'
import { acceptWithoutResult, acceptWithResource } from '../../actions.ts'
import { type Link, parentIdOf } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { publicAddressKey } from '../../public-addresses.ts'
import { NETWORK } from '../../rules.ts'
import { managedAddresses } from '../placement.ts'
import { VPN_GATEWAY } from '../type-names.ts'
import { AZURE_ASN, type BgpSettings, customPeering } from '../vpn/bgp.ts'
import { GATEWAY_IN_HUB, hubAddresses, type Resident } from './hub-residents.ts'
import { type Routed, shapeGatewayRouting } from './routing.ts'

interface GatewayProperties extends Resident {
  bgpSettings: BgpSettings
  ipConfigurations?: { id: string; publicIpAddress: string; privateIpAddress: string }[]
}

interface ConnectionProperties extends Routed {
  remoteVpnSite?: Link
  vpnLinkConnections?: object[]
}

interface LinkProperties {
  vpnSiteLink?: Link
  sharedKey?: string
}

const CONNECTION = `${VPN_GATEWAY}/vpnConnections`

const STATUS = { connectionStatus: 'Unknown', ingressBytesTransferred: 0, egressBytesTransferred: 0 }

/** They belong to each link or, where there are no links, to the connection. */
const TUNNEL_DEFAULTS = {
  connectionBandwidth: 10,
  ipsecPolicies: [],
  vpnConnectionProtocolType: 'IKEv2',
  enableBgp: false,
  enableRateLimiting: false,
  useLocalAzureIpAddress: false,
  usePolicyBasedTrafficSelectors: false,
  routingWeight: 0,
}

const rules = defineRules(NETWORK, 'vpnGateways/vpnConnections', {
  'vpn-connection-policy-beside-links': {
    summary: 'A connection that has links is given an IPsec policy of its own.',
    forbids: { 'properties.vpnLinkConnections': true, 'properties.ipsecPolicies': true },
    // Only then are the links still in the connection.
    stage: 'shape',
    code: 'VpnConnectionPropertyIsDeprecated',
    message:
      'Update request for VpnConnection {id} contains deprecated property IpsecPolicies. Please use corresponding VpnSiteLinkConnection property instead.',
    basis: 'recorded',
    wayOut: 'Put the policy on each link.',
  },
  'vpn-connection-link-of-other-site': {
    summary: "A connection uses a link that is not one of its site's.",
    on: `${CONNECTION}/vpnLinkConnections`,
    forbids: siteWithoutLink,
    message: 'The link {properties.vpnSiteLink.id} of {id} does not belong to the VPN site {found}.',
  },
})

function shapeGateway(write: Write<GatewayProperties>): void {
  const { properties } = write.resource
  const { gateway, gatewayBgp } = hubAddresses(write.cloud, properties.virtualHub?.id)
  properties.ipConfigurations ??= managedAddresses(write, 2).map((publicIpAddress, index) => ({
    id: `Instance${index}`,
    publicIpAddress,
    privateIpAddress: gateway[index] as string,
  }))
  properties.bgpSettings.bgpPeeringAddresses = properties.ipConfigurations.map((instance, index) => ({
    defaultBgpIpAddresses: gatewayBgp.slice(index, index + 1),
    ...customPeering(properties.bgpSettings, instance.id),
    tunnelIpAddresses: [instance.publicIpAddress, instance.privateIpAddress],
  }))
}

function shapeConnection(write: Write<ConnectionProperties>): void {
  const { properties } = write.resource
  shapeGatewayRouting(write)
  if (!properties.vpnLinkConnections?.length) fillDefaults(properties, TUNNEL_DEFAULTS)
}

function siteWithoutLink({ cloud, resource }: Write<LinkProperties>): string | undefined {
  const siteId = cloud.get<ConnectionProperties>(parentIdOf(resource))?.properties.remoteVpnSite?.id
  const linkId = resource.properties.vpnSiteLink?.id
  return siteId && linkId && !isWithin(linkId, siteId) ? siteId : undefined
}

export const vpnGateways: Service = {
  rules: [rules],
  types: [
    networkType<GatewayProperties>({
      type: VPN_GATEWAY,
      inline: {
        connections: { segment: 'vpnConnections', keepWhenOmitted: true },
        natRules: { keepWhenOmitted: true },
      },
      defaults: {
        properties: {
          bgpSettings: { asn: AZURE_ASN, peerWeight: 0 },
          vpnGatewayScaleUnit: 1,
          packetCaptureDiagnosticState: 'None',
          enableBgpRouteTranslationForNat: false,
          isRoutingPreferenceInternet: false,
        },
      },
      constraints: GATEWAY_IN_HUB,
      lookupKeys: ({ properties }: Resource<GatewayProperties>): (string | undefined)[] =>
        (properties.ipConfigurations ?? []).map(({ publicIpAddress }) => publicAddressKey(publicIpAddress)),
      shape: shapeGateway,
      endpoints: {
        'POST reset': acceptWithResource,
        'POST startpacketcapture': acceptWithoutResult,
        'POST stoppacketcapture': acceptWithoutResult,
      },
    }),
    networkType<ConnectionProperties>({
      type: CONNECTION,
      inline: { vpnLinkConnections: {} },
      defaults: { properties: { ...STATUS, enableInternetSecurity: false } },
      constraints: [{ required: 'properties.remoteVpnSite.id' }],
      shape: shapeConnection,
      endpoints: { 'POST startpacketcapture': acceptWithoutResult, 'POST stoppacketcapture': acceptWithoutResult },
    }),
    defineType<LinkProperties>({
      type: `${CONNECTION}/vpnLinkConnections`,
      conventions: { hasProvisioningState: true },
      defaults: {
        properties: {
          ...STATUS,
          ...TUNNEL_DEFAULTS,
          connectionStatusDetails: [],
          packetCaptureDiagnosticState: 'None',
          dpdTimeoutSeconds: 0,
          vpnLinkConnectionMode: 'Default',
          vpnGatewayCustomBgpAddresses: [],
        },
      },
      endpoints: {
        'POST resetconnection': acceptWithoutResult,
        'POST sharedKeys/default/listSharedKey': ({ resource }: Call<LinkProperties>): Answer =>
          ok({
            id: `${resource.id}/sharedKeys/default`,
            name: 'default',
            properties: { sharedKey: resource.properties.sharedKey },
          }),
      },
    }),
  ],
}
