import { parseId, same } from '../../../arm/ids.ts'
import { providerFile } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { defineType, extendType, type Service, type Write } from '../../../arm/service.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { SUBNET } from '../../network/subnets.ts'
import { SITE, STATIC_SITE } from '../conventions.ts'
import { invalidValue, WEB_RULES } from '../errors.ts'
import { subnetsOfPlan } from '../plans.ts'
import { checkDelegatedSubnet, subnetRules } from '../subnets.ts'
import { partView, presentLocation, sentProperties } from '../views.ts'
import { APP_TYPES, type AppCall, type AppProperties, appEndpoints, appOf, changeApp, tierOf } from './model.ts'
import { integrationName } from './site-config.ts'

const MAX_SUBNETS_PER_PLAN = 2

export const networkingRules = defineRules(
  WEB_RULES,
  APP_TYPES.flatMap((type) => [type, `${type}/*`]),
  {
    'web-feature-not-in-tier': {
      summary: 'An app uses network integration, hybrid connections, a custom domain or TLS on a tier without it.',
      status: 409,
      template: "SKU '{0}' does not support {1}.",
      basis: 'inferred',
      evidence: [providerFile('internal/services/appservice/web_app_hybrid_connection_resource.go')],
      wayOut: 'Use a Basic plan or better.',
    },
    'web-plan-subnet-limit': {
      summary: 'The apps of one plan are integrated with more than two subnets.',
      types: APP_TYPES,
      status: 409,
      template: 'Adding this VNET would exceed the App Service Plan VNET limit of {0}.',
      basis: 'reported',
      evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/63177'],
    },
  },
)

function checkIntegration({ cloud, resource, previous }: Write<AppProperties>): void {
  const { virtualNetworkSubnetId: subnetId, serverFarmId = '' } = resource.properties
  if (!subnetId || same(subnetId, previous?.properties.virtualNetworkSubnetId)) return
  if (!same(parseId(subnetId)?.type, SUBNET)) throw invalidValue('VirtualNetworkSubnetId')
  const tier = tierOf(cloud, resource)
  const isFlex = tier?.tier === 'FlexConsumption'
  if (tier && tier.computeMode !== 'Dedicated' && !isFlex)
    cloud.refuse(networkingRules['web-feature-not-in-tier'], [tier.tier, 'Virtual Network Integration'])
  checkDelegatedSubnet(cloud, resource, subnetId, isFlex ? 'Microsoft.App/environments' : 'Microsoft.Web/serverFarms')
  if (subnetsOfPlan(cloud, serverFarmId).size > MAX_SUBNETS_PER_PLAN)
    cloud.refuse(networkingRules['web-plan-subnet-limit'], [MAX_SUBNETS_PER_PLAN])
}

/** Azure answers with the ID below `config`, whichever URL was asked. */
function readIntegration({ resource }: AppCall): Answer {
  const subnetResourceId = resource.properties.virtualNetworkSubnetId ?? null
  return ok(partView(resource, 'config/virtualNetwork', { subnetResourceId, swiftSupported: true }))
}

function integrate(call: AppCall, subnetId: string): Answer {
  changeApp(call.cloud, call.resource, (properties) => Object.assign(properties, { virtualNetworkSubnetId: subnetId }))
  return readIntegration(call)
}

function writeIntegration(call: AppCall): Answer {
  return integrate(call, String(sentProperties(call, 'networkConfig/virtualNetwork').subnetResourceId ?? ''))
}

function listConnections({ cloud, resource }: AppCall): Answer {
  const vnetResourceId = resource.properties.virtualNetworkSubnetId
  const path = vnetResourceId && `virtualNetworkConnections/${integrationName(cloud, vnetResourceId)}`
  const integration = path ? [partView(resource, path, { vnetResourceId, resyncRequired: false, isSwift: true })] : []
  return ok([...integration, ...cloud.children(resource.id, 'virtualNetworkConnections')])
}

function listPrivateLinkResources({ resource }: AppCall): Answer {
  const groupId = parseId(resource.id)?.isChild ? `sites-${resource.name}` : 'sites'
  const properties = { groupId, requiredMembers: [groupId], requiredZoneNames: ['privatelink.azurewebsites.net'] }
  return ok({ value: [partView(resource, `privateLinkResources/${groupId}`, properties)] })
}

function listRelays({ cloud, resource: app }: AppCall): Answer {
  const held = cloud.descendants(app.id)
  return ok({ value: held.filter(({ type }) => type === `${app.type}/hybridConnectionNamespaces/relays`) })
}

export const networking: Service = {
  rules: [networkingRules, subnetRules],
  types: [
    ...[SITE, STATIC_SITE].map((type) =>
      extendType({
        type: `${type}/privateEndpointConnections`,
        conventions: { statuses: { update: 202 } },
        present: presentLocation,
      }),
    ),
    ...APP_TYPES.flatMap((type) => [
      extendType<AppProperties>({ type, check: checkIntegration }),
      defineType({ type: `${type}/networkConfig` }),
      defineType({
        type: `${type}/hybridConnectionNamespaces/relays`,
        defaults: { properties: { serviceBusSuffix: '.servicebus.windows.net' } },
        secrets: ['properties.sendKeyValue'],
        shape({ id, resource: { properties } }: Write): void {
          Object.assign(properties, {
            serviceBusNamespace: id.parent?.name,
            relayName: id.name,
            sendKeyValue: undefined,
          })
        },
        check({ cloud, id }: Write): void {
          const tier = tierOf(cloud, appOf(cloud, id))
          if (tier && tier.computeMode !== 'Dedicated')
            cloud.refuse(networkingRules['web-feature-not-in-tier'], [tier.tier, 'Hybrid Connections'])
        },
        present: presentLocation,
      }),
    ]),
    ...appEndpoints({
      'GET networkConfig/virtualNetwork': readIntegration,
      'PUT networkConfig/virtualNetwork': writeIntegration,
      'PATCH networkConfig/virtualNetwork': writeIntegration,
      'GET config/virtualNetwork': readIntegration,
      'PUT config/virtualNetwork': writeIntegration,
      'DELETE networkConfig/virtualNetwork': (call: AppCall): Answer => ({ ...integrate(call, ''), body: undefined }),
      'GET virtualNetworkConnections': listConnections,
      'GET privateLinkResources': listPrivateLinkResources,
      'GET hybridConnectionRelays': listRelays,
    }),
  ],
}
