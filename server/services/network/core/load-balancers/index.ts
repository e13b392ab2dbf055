import { idOf, same } from '../../../../arm/ids.ts'
import { listAnswer } from '../../../../arm/lists.ts'
import type { Reference } from '../../../../arm/references.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { type Call, defineType, type Service, type Write } from '../../../../arm/service.ts'
import type { Answer } from '../../../../common/http.ts'
import { generalRules } from '../../general-rules.ts'
import { ipConfigurationRules, takesPrivateAddress } from '../../ip-configurations.ts'
import { NETWORK } from '../../rules.ts'
import { INTERFACE_CONFIGURATION } from '../interface-rules.ts'
import { BALANCER, balancerOf, FRONTEND, type FrontendProperties, listRulesUsing } from './model.ts'
import { poolRules, poolTypes } from './pools.ts'
import { checkRules, ruleConflictRules } from './rule-conflicts.ts'
import { loadBalancerRules, ruleTypes } from './rules.ts'

const rules = defineRules(NETWORK, 'loadBalancers', {
  'lb-public-ip-sku-mismatch': {
    summary: 'A load balancer and the public IP address of its frontend have different SKUs.',
    code: 'PublicIPAndLBSkuDoNotMatch',
    evidence: ['https://github.com/Azure/terraform-azurerm-loadbalancer/issues/32'],
  },
  'lb-frontend-public-or-private': {
    summary:
      'A frontend has both a subnet and a public address, or neither; or a load balancer has frontends of both kinds.',
  },
  'lb-used-by-private-link-service': {
    summary: 'A frontend, or its load balancer, is deleted while a private link service uses it.',
    code: 'CannotDeleteLoadBalancerWithPrivateLinkService',
    evidence: ['https://github.com/Azure/ARO-RP/blob/668755cf59fa3d04e678ef9400be0af6ba0b7e7c/pkg/cluster/delete.go'],
  },
})

function checkFrontend({ cloud, resource: { id, properties } }: Write<FrontendProperties>): void {
  const ends = [properties.subnet, properties.publicIPAddress, properties.publicIPPrefix]
  if (ends.filter((end) => end?.id).length !== 1) {
    cloud.refuse(
      rules['lb-frontend-public-or-private'],
      `Frontend IP configuration ${id} must reference exactly one of a subnet, a public IP address and a public IP prefix.`,
    )
  }
  const [balancer, address] = [balancerOf(cloud, id), cloud.get(properties.publicIPAddress?.id)]
  if (!address || same(address.sku?.name, 'Basic') === same(balancer?.sku?.name, 'Basic')) return
  cloud.refuse(
    rules['lb-public-ip-sku-mismatch'],
    `${balancer?.sku?.name} sku load balancer ${balancer?.id} cannot reference ${address.sku?.name} sku publicIP ${address.id}.`,
  )
}

function checkBalancer({ cloud, id }: Write): void {
  const frontends = cloud.children<FrontendProperties>(id.key, 'frontendIPConfigurations')
  if (new Set(frontends.map(({ properties }) => !properties.subnet?.id)).size > 1) {
    cloud.refuse(
      rules['lb-frontend-public-or-private'],
      `Load balancer ${id.id} cannot have both public and private frontend IP configurations.`,
    )
  }
  checkRules(cloud, id.key)
}

function listInterfaces({ cloud, id, request }: Call): Answer {
  const interfaceIds = ['backendAddressPools', 'inboundNatRules']
    .flatMap((kind) => cloud.children(id.key, kind))
    .flatMap((child) => cloud.referrers(child.id, INTERFACE_CONFIGURATION))
    .map(({ source }) => idOf(source.id).parent?.key)
  return listAnswer(request, [...new Set(interfaceIds)], (interfaceId) => cloud.view(interfaceId) ?? {})
}

export const loadBalancers: Service = {
  rules: [rules, poolRules, ruleConflictRules, loadBalancerRules, ipConfigurationRules],
  types: [
    defineType({
      type: BALANCER,
      inline: {
        frontendIPConfigurations: {},
        backendAddressPools: {},
        loadBalancingRules: {},
        probes: {},
        inboundNatRules: {},
        outboundRules: {},
        inboundNatPools: {},
      },
      shape({ resource, previous }: Write): void {
        resource.sku = { name: 'Basic', tier: 'Regional', ...previous?.sku, ...resource.sku }
      },
      check: checkBalancer,
      endpoints: { 'GET networkInterfaces': listInterfaces },
    }),
    generalRules({ type: BALANCER, immutable: { 'sku.name': true, 'sku.tier': true } }),
    defineType<FrontendProperties>({
      type: FRONTEND,
      shape({ resource: { properties } }: Write<FrontendProperties>): void {
        if (properties.subnet?.id) properties.privateIPAddressVersion ??= 'IPv4'
      },
      check: checkFrontend,
      present: listRulesUsing,
    }),
    generalRules({
      type: FRONTEND,
      sameRegion: ['properties.subnet.id', 'properties.publicIPAddress.id', 'properties.publicIPPrefix.id'],
      inUse: {
        rule: rules['lb-used-by-private-link-service'],
        holds: ({ source }: Reference): boolean => same(source.type, 'Microsoft.Network/privateLinkServices'),
      },
      tidiesReferences: true,
    }),
    takesPrivateAddress(FRONTEND),
    ...poolTypes,
    ...ruleTypes,
  ],
}
