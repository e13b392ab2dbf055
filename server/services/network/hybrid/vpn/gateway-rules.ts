import type { Cloud } from '../../../../arm/cloud.ts'
import { same } from '../../../../arm/ids.ts'
import { findRegion } from '../../../../arm/regions.ts'
import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import type { Write } from '../../../../arm/service.ts'
import { checkPrefixes } from '../../core/prefixes.ts'
import type { IpConfigurationProperties } from '../../ip-configurations.ts'
import { parentIdOf } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { isOneOf } from '../../values.ts'
import { checkReservedSubnet } from '../placement.ts'
import { NETWORK_GATEWAY } from '../type-names.ts'
import { AZURE_ASN, BGP_FAQ, checkAsn } from './bgp.ts'
import type { Gateway, GatewayProperties } from './virtual-network-gateways.ts'

export const GATEWAY_IP_CONFIGURATION = `${NETWORK_GATEWAY}/ipConfigurations`

const SETTINGS_PAGE = 'https://docs.azure.cn/vpn-gateway/vpn-gateway-about-vpn-gateway-settings'
const VPN_SKU = /^(Basic|Standard|HighPerformance|VpnGw[1-5](AZ)?)$/i
const EXPRESS_ROUTE_SKU = /^(Standard|HighPerformance|UltraPerformance|ErGw([1-3]AZ|Scale))$/i

export const gatewayRules = defineRules(NETWORK, 'virtualNetworkGateways', {
  'gateway-sku-unfit-for-type': {
    summary: "A gateway's SKU does not exist for its type or generation.",
    code: 'InvalidGatewaySkuSpecifiedForGatewayDeploymentType',
    basis: 'recorded',
    evidence: [providerDocs('virtual_network_gateway')],
  },
  'gateway-feature-needs-sku': {
    summary: 'A Basic gateway is asked for BGP, active-active mode or a custom IPsec policy.',
    types: ['virtualNetworkGateways', 'connections'],
    evidence: [BGP_FAQ, providerDocs('virtual_network_gateway_connection')],
  },
  'gateway-ip-configurations': {
    summary: 'A gateway has no IP configuration, or an active-active one has fewer than two.',
    evidence: [providerDocs('virtual_network_gateway')],
  },
  'gateway-second-in-network': {
    summary: 'A virtual network gets a second VPN gateway.',
    evidence: [SETTINGS_PAGE],
  },
  'gateway-public-ip-needs-zones': {
    summary: 'A new VPN gateway with an AZ SKU, in a region with zones, has a Standard public IP address without any.',
    code: 'VmssVpnGatewayPublicIpsMustHaveZonesConfigured',
    evidence: ['https://github.com/Azure/ResourceModules/issues/2609'],
    wayOut: 'Set zones on the public IP address.',
  },
})

/** The gateways that stand in a subnet. */
function gatewaysIn(cloud: Cloud, subnetId: string): Gateway[] {
  return cloud
    .referrers(subnetId, GATEWAY_IP_CONFIGURATION)
    .flatMap(({ source }) => cloud.get<GatewayProperties>(parentIdOf(source)) ?? [])
}

function fitsType({ gatewayType, vpnGatewayGeneration: generation }: GatewayProperties, sku: string): boolean {
  if (same(gatewayType, 'ExpressRoute')) return EXPRESS_ROUTE_SKU.test(sku)
  if (!same(gatewayType, 'Vpn')) return true
  return VPN_SKU.test(sku) && (same(generation, 'Generation2') ? /^VpnGw[2-5]/i.test(sku) : !/^VpnGw[45]/i.test(sku))
}

function checkPlacement(write: Write<GatewayProperties>): void {
  const { cloud, resource } = write
  const { activeActive, gatewayType } = resource.properties
  const instances = cloud.children<IpConfigurationProperties>(resource.id, 'ipConfigurations')
  const needed = activeActive ? 2 : 1
  if (instances.length < needed && isOneOf(gatewayType, ['Vpn', 'ExpressRoute'])) {
    cloud.refuse(
      gatewayRules['gateway-ip-configurations'],
      `Virtual network gateway ${resource.id} must have at least ${needed} IP configurations.`,
    )
  }
  for (const subnetId of instances.flatMap(({ properties }) => properties.subnet?.id ?? [])) {
    checkReservedSubnet(write, subnetId, 'GatewaySubnet', 29)
    const rival = gatewaysIn(cloud, subnetId).find(
      ({ id, properties }) => !same(id, resource.id) && same(properties.gatewayType, 'Vpn'),
    )
    if (rival && same(gatewayType, 'Vpn')) {
      cloud.refuse(
        gatewayRules['gateway-second-in-network'],
        `A virtual network can have only one gateway of type Vpn, and ${rival.id} is one.`,
      )
    }
  }
}

function checkZones({ cloud, resource, previous }: Write<GatewayProperties>): void {
  const isZonal = /^VpnGw\dAZ$/i.test(resource.properties.sku?.name ?? '')
  if (previous || !isZonal || !findRegion(resource.location ?? '')?.zones) return
  for (const { properties } of cloud.children<IpConfigurationProperties>(resource.id, 'ipConfigurations')) {
    const address = cloud.get(properties.publicIPAddress?.id)
    if (!same(address?.sku?.name, 'Standard') || address?.zones?.length) continue
    cloud.refuse(
      gatewayRules['gateway-public-ip-needs-zones'],
      'Standard Public IPs associated with VPN Gateways with AZ VPN skus must have zones configured.',
    )
  }
}

export function checkGateway(write: Write<GatewayProperties>): void {
  const { cloud, resource } = write
  const { sku, enableBgp, activeActive, bgpSettings, vpnClientConfiguration } = resource.properties
  if (sku?.name && !fitsType(resource.properties, sku.name)) {
    cloud.refuse(
      gatewayRules['gateway-sku-unfit-for-type'],
      `Virtual network gateway Sku specified is not valid for gateway ${resource.id} with DeploymentType VMScaleSet.`,
    )
  }
  if (same(sku?.name, 'Basic') && (enableBgp || activeActive)) {
    cloud.refuse(
      gatewayRules['gateway-feature-needs-sku'],
      `The Basic SKU of gateway ${resource.id} supports neither BGP nor active-active mode.`,
    )
  }
  if (bgpSettings?.asn !== AZURE_ASN) checkAsn(write, bgpSettings?.asn)
  checkPrefixes(cloud, resource.id, vpnClientConfiguration?.vpnClientAddressPool?.addressPrefixes ?? [])
  checkPlacement(write)
  checkZones(write)
}
