import type { Case, Write } from '../../../../arm/door.ts'
import { azureDocs, defineRules, findRegion, providerDocs, same } from '../../../../arm/door.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import type { IpConfigurationProperties } from '../../ip-configurations.ts'
import { parentIdOf } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { checkReservedSubnet } from '../placement.ts'
import { GATEWAY_CONNECTION, NETWORK_GATEWAY } from '../type-names.ts'
import { AZURE_ASN } from './bgp.ts'
import { gatewaySkus } from './gateway-skus.ts'
import type { Gateway, GatewayProperties } from './virtual-network-gateways.ts'

export const GATEWAY_IP_CONFIGURATION = `${NETWORK_GATEWAY}/ipConfigurations`

const SETTINGS_PAGE = 'https://docs.azure.cn/vpn-gateway/vpn-gateway-about-vpn-gateway-settings'
const BGP_FAQ = azureDocs('includes/vpn-gateway-faq-bgp-include')

/** Beside Azure's own, which a gateway may have and a peer may not. */
const RESERVED_ASNS = ['8074', '8075', '12076', '65517', '65518', '65519', '65520']

const OF_GATEWAY: Case = {
  on: NETWORK_GATEWAY,
  message: 'The Basic SKU of gateway {id} supports neither BGP nor active-active mode.',
}
const OF_CONNECTION: Case = {
  on: GATEWAY_CONNECTION,
  // A gateway of the wrong type is the better answer.
  stage: 'after-check',
  message: 'Connection {id} cannot use BGP or a custom IPsec policy on a Basic gateway.',
}

export const gatewayRules = defineRules(NETWORK, 'virtualNetworkGateways', {
  'gateway-sku-unfit-for-type': {
    summary: "A gateway's SKU does not exist for its type or generation.",
    when: { 'properties.sku.name': true, 'properties.gatewayType': ['Vpn', 'ExpressRoute'] },
    needs: skuFitsType,
    code: 'InvalidGatewaySkuSpecifiedForGatewayDeploymentType',
    message: 'Virtual network gateway Sku specified is not valid for gateway {id} with DeploymentType VMScaleSet.',
    basis: 'recorded',
    evidence: [providerDocs('virtual_network_gateway')],
  },
  'gateway-feature-needs-sku': {
    summary: 'A Basic gateway is asked for BGP, active-active mode or a custom IPsec policy.',
    types: ['virtualNetworkGateways', 'connections'],
    cases: [
      { ...OF_GATEWAY, when: { 'properties.enableBgp': true }, tier: gatewaySkus.having('hasBgp') },
      { ...OF_GATEWAY, when: { 'properties.activeActive': true }, tier: gatewaySkus.having('hasActiveActive') },
      { ...OF_CONNECTION, when: { 'properties.enableBgp': true }, tier: gatewaySkus.having('hasBgp') },
      { ...OF_CONNECTION, when: { 'properties.ipsecPolicies': true }, tier: gatewaySkus.having('hasIpsecPolicies') },
    ],
    evidence: [BGP_FAQ, providerDocs('virtual_network_gateway_connection')],
  },
  'bgp-reserved-asn': {
    summary: 'A gateway, or the peer of a hub or route server, has an autonomous system number that Azure reserves.',
    types: ['virtualNetworkGateways', 'virtualHubs/bgpConnections'],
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
  'gateway-ip-configurations': {
    summary: 'A gateway has no IP configuration, or an active-active one has fewer than two.',
    when: { 'properties.gatewayType': ['Vpn', 'ExpressRoute'] },
    forbids: unmetMinimum,
    message: 'Virtual network gateway {id} must have at least {found} IP configurations.',
    evidence: [providerDocs('virtual_network_gateway')],
  },
  'gateway-second-in-network': {
    summary: 'A virtual network gets a second VPN gateway.',
    when: { 'properties.gatewayType': 'Vpn' },
    forbids: otherVpnGateway,
    message: 'A virtual network can have only one gateway of type Vpn, and {found} is one.',
    evidence: [SETTINGS_PAGE],
  },
  'gateway-public-ip-needs-zones': {
    summary: 'A new VPN gateway with an AZ SKU, in a region with zones, has a Standard public IP address without any.',
    when: isNewAndZonal,
    forbids: hasAddressWithoutZones,
    stage: 'after-check',
    code: 'VmssVpnGatewayPublicIpsMustHaveZonesConfigured',
    message: 'Standard Public IPs associated with VPN Gateways with AZ VPN skus must have zones configured.',
    evidence: ['https://github.com/Azure/ResourceModules/issues/2609'],
    wayOut: 'Set zones on the public IP address.',
  },
  'gateway-delete-in-use': {
    summary: 'A virtual network gateway is deleted while it has connections.',
    inUse: true,
    code: 'VirtualNetworkGatewayCannotBeDeleted',
    basis: 'inferred',
    evidence: [azureDocs('articles/vpn-gateway/vpn-gateway-delete-vnet-gateway-portal')],
    wayOut: 'Delete the connections first.',
  },
})

function instancesOf({ cloud, id }: Write<GatewayProperties>): IpConfigurationProperties[] {
  return cloud.children<IpConfigurationProperties>(id.key, 'ipConfigurations').map(({ properties }) => properties)
}

/** How many IP configurations a gateway needs, if it has fewer. */
function unmetMinimum(write: Write<GatewayProperties>): number | undefined {
  const needed = write.resource.properties.activeActive ? 2 : 1
  return instancesOf(write).length < needed ? needed : undefined
}

function otherVpnGateway(write: Write<GatewayProperties>): Gateway | undefined {
  const { cloud, resource } = write
  return instancesOf(write)
    .flatMap(({ subnet }) => cloud.referrers(subnet?.id ?? '', GATEWAY_IP_CONFIGURATION))
    .flatMap(({ source }) => cloud.get<GatewayProperties>(parentIdOf(source)) ?? [])
    .find(({ id, properties }) => !same(id, resource.id) && same(properties.gatewayType, 'Vpn'))
}

/** A SKU that the table lacks fits no type. */
function skuFitsType({ cloud, resource }: Write<GatewayProperties>): boolean {
  const { gatewayType, vpnGatewayGeneration } = resource.properties
  const { servesExpressRoute = false, generations = [] } = gatewaySkus.of(resource, cloud) ?? {}
  if (same(gatewayType, 'ExpressRoute')) return servesExpressRoute
  return generations.includes(same(vpnGatewayGeneration, 'Generation2') ? 2 : 1)
}

function isNewAndZonal({ cloud, resource, previous }: Write<GatewayProperties>): unknown {
  return !previous && gatewaySkus.of(resource, cloud)?.needsZonalAddresses && findRegion(resource.location ?? '')?.zones
}

function hasAddressWithoutZones(write: Write<GatewayProperties>): boolean {
  return instancesOf(write)
    .map(({ publicIPAddress }) => write.cloud.get(publicIPAddress?.id))
    .some((address) => same(address?.sku?.name, 'Standard') && !address?.zones?.length)
}

export function checkGateway(write: Write<GatewayProperties>): void {
  const { id, properties } = write.resource
  checkPrefixes(write.cloud, id, properties.vpnClientConfiguration?.vpnClientAddressPool?.addressPrefixes ?? [])
  for (const { subnet } of instancesOf(write)) checkReservedSubnet(write, subnet?.id, 'GatewaySubnet', 29)
}
