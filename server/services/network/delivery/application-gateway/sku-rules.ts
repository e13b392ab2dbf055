// What a gateway's tier allows and demands.

import { same } from '../../../../arm/ids.ts'
import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import type { Write } from '../../../../arm/service.ts'
import { valueAt } from '../../../../common/json.ts'
import { isStatic } from '../../ip-configurations.ts'
import { NETWORK } from '../../rules.ts'
import { type GatewayProperties, isV2, partsOf } from './model.ts'
import { isIsolated } from './subnet-rules.ts'

export const skuRules = defineRules(NETWORK, 'applicationGateways', {
  'appgw-invalid-sku': {
    summary: "A gateway has no SKU, or its SKU's name does not belong to its tier.",
  },
  'appgw-capacity-or-autoscale': {
    summary: 'A v2 gateway has both a fixed capacity and an autoscale configuration, or neither.',
    code: 'ApplicationGatewayV2SkuMustSpecifyEitherCapacityOrAutoscaleConfiguration',
    basis: 'inferred',
    evidence: [providerDocs('application_gateway')],
  },
  'appgw-feature-not-in-tier': {
    summary:
      'A v2 gateway has no public IP address or has authentication certificates, or a v1 gateway has autoscaling or zones.',
    code: 'ApplicationGatewayFeatureCannotBeEnabledForSelectedSku',
    basis: 'recorded',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/4578'],
    wayOut: 'For a private v2 gateway, delegate its subnet to Microsoft.Network/applicationGateways.',
  },
  'appgw-waf-sku-without-policy': {
    summary: 'The tier is WAF_v2, with no firewall policy or configuration.',
    code: 'ApplicationGatewayFirewallNotConfiguredForSelectedSku',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/pull/19304'],
    wayOut: 'Set firewall_policy_id, or use Standard_v2.',
  },
  'appgw-waf-without-waf-sku': {
    summary: 'A gateway that is not of a WAF tier has a firewall policy or an enabled firewall configuration.',
    code: 'ApplicationGatewayFirewallCannotBeEnabledForSelectedSku',
    basis: 'inferred',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/61654'],
  },
  'appgw-dynamic-private-address': {
    summary: 'The private front end of a v2 gateway has a dynamic address.',
    code: 'ApplicationGatewayFrontendIpPrivateIpAddressInvalidAllocationType',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/64853'],
  },
  'appgw-public-ip-sku': {
    summary: 'A v2 gateway has a Basic public IP address.',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/27065'],
  },
  'appgw-key-vault-without-identity': {
    summary: 'A certificate comes from Key Vault, and the gateway has no user-assigned identity.',
    code: 'ApplicationGatewayKeyVaultSecretRequiresUserAssignedIdentity',
    basis: 'inferred',
    evidence: [providerDocs('application_gateway')],
  },
})

/** A SKU's name and its tier. */
const SKU = /^(?:(Standard|WAF)_(?:Small|Medium|Large) \1|(Standard_v2|WAF_v2|Basic) \2)$/i

function refuseFeature({ cloud, resource }: Write<GatewayProperties>, feature: string): void {
  const tiers = isV2(resource) ? 'Standard,WAF' : 'Standard_v2,WAF_v2'
  cloud.refuse(
    skuRules['appgw-feature-not-in-tier'],
    `Application Gateway ${resource.id} does not support ${feature} for the selected SKU tier ${resource.properties.sku?.tier}. Supported SKU tiers are ${tiers}.`,
  )
}

function checkV2(write: Write<GatewayProperties>): void {
  const { cloud, resource } = write
  const { id, properties } = resource
  const tier = properties.sku?.tier
  const frontEnds = partsOf(cloud, id, 'frontendIPConfigurations')
  if (!frontEnds.some((frontEnd) => frontEnd.properties.publicIPAddress?.id) && !isIsolated(cloud, id)) {
    refuseFeature(write, 'Application Gateway without Public IP')
  }
  if (partsOf(cloud, id, 'authenticationCertificates').length > 0) refuseFeature(write, 'AuthenticationCertificates')
  if (Boolean(properties.sku?.capacity) === Boolean(properties.autoscaleConfiguration)) {
    cloud.refuse(
      skuRules['appgw-capacity-or-autoscale'],
      `Application Gateway ${id} with SKU tier ${tier} must specify either Capacity or AutoscaleConfiguration, and not both.`,
    )
  }
  for (const frontEnd of frontEnds) {
    const address = cloud.get(frontEnd.properties.publicIPAddress?.id)
    if (same(address?.sku?.name, 'Basic')) {
      cloud.refuse(
        skuRules['appgw-public-ip-sku'],
        `Application Gateway ${id} with SKU ${tier} can only reference a public IP with Standard SKU.`,
      )
    }
    if (frontEnd.properties.subnet?.id && !isStatic(frontEnd.properties)) {
      cloud.refuse(
        skuRules['appgw-dynamic-private-address'],
        `FrontendIpConfiguration ${frontEnd.id} of Application Gateway with SKU tier ${tier} can only use PrivateIPAddress with IpAllocationMethod as Static.`,
      )
    }
  }
}

function checkFirewall({ cloud, resource: { id, properties } }: Write<GatewayProperties>): void {
  const { sku: { tier = '' } = {}, firewallPolicy, webApplicationFirewallConfiguration: configuration } = properties
  if (same(tier, 'WAF_v2') && !firewallPolicy?.id && !configuration) {
    cloud.refuse(
      skuRules['appgw-waf-sku-without-policy'],
      `Application Gateway ${id} with the selected SKU tier ${tier} must have a valid WAF policy or configuration`,
    )
  }
  if (!/^WAF/i.test(tier) && (firewallPolicy?.id || configuration?.enabled)) {
    cloud.refuse(
      skuRules['appgw-waf-without-waf-sku'],
      `Application Gateway ${id} does not support WebApplicationFirewall with the selected SKU tier ${tier}`,
    )
  }
}

export function checkSku(write: Write<GatewayProperties>): void {
  const { cloud, resource } = write
  const { sku, autoscaleConfiguration } = resource.properties
  if (!SKU.test(`${sku?.name} ${sku?.tier}`)) {
    cloud.refuse(
      skuRules['appgw-invalid-sku'],
      `Application Gateway ${resource.id} needs a SKU whose name is valid for its tier.`,
    )
  }
  if (isV2(resource)) checkV2(write)
  else if (autoscaleConfiguration) refuseFeature(write, 'Autoscaling')
  else if (resource.zones?.length) refuseFeature(write, 'Zones')
  checkFirewall(write)
  const fromVault = partsOf(cloud, resource.id, 'sslCertificates').some(({ properties }) => properties.keyVaultSecretId)
  if (fromVault && !valueAt(resource, 'identity.userAssignedIdentities')) {
    cloud.refuse(
      skuRules['appgw-key-vault-without-identity'],
      `Application Gateway ${resource.id} requires a 'UserAssigned' Identity with 'get' access policy to the referenced KeyVault.`,
    )
  }
}
