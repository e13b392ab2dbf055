import { claimOf, tenantOf } from '../../../../arm/door.ts'
import { cloneJson, fieldOf, type Json, type JsonObject } from '../../../../common/json.ts'
import type { Arguments, FunctionTable } from '../arguments.ts'

const PUBLIC_CLOUD: JsonObject = {
  name: 'AzureCloud',
  gallery: 'https://gallery.azure.com/',
  graph: 'https://graph.windows.net/',
  graphAudience: 'https://graph.windows.net/',
  portal: 'https://portal.azure.com',
  resourceManager: 'https://management.azure.com/',
  authentication: {
    loginEndpoint: 'https://login.microsoftonline.com/',
    audiences: ['https://management.core.windows.net/', 'https://management.azure.com/'],
    tenant: 'common',
    identityProvider: 'AAD',
  },
  suffixes: {
    acrLoginServer: '.azurecr.io',
    azureFrontDoorEndpointSuffix: 'azurefd.net',
    keyvaultDns: '.vault.azure.net',
    sqlServerHostname: '.database.windows.net',
    storage: 'core.windows.net',
  },
}

function copyIndex(args: Arguments): number {
  const isNamed = args.count > 0 && typeof args.any(0) === 'string'
  const index = fieldOf(args.scope.locals.loops, isNamed ? args.text(0) : '')
  if (typeof index !== 'number') throw args.problem('is not expected at this location: no such copy loop surrounds it')
  return index + (args.optional(isNamed ? 1 : 0, args.integer) ?? 0)
}

function resourceGroup(args: Arguments): Json {
  const { cloud, id } = args.scope.context
  const group = cloud.get(id.group?.id)
  if (!group) throw args.problem('is not expected at this location: the deployment is not in a resource group')
  return cloneJson(group) as JsonObject
}

export const surroundingFunctions: FunctionTable = {
  copyIndex,
  deployer: ({ scope: { context } }: Arguments): Json => {
    const { request } = context.cloud
    return {
      objectId: claimOf(request, 'oid') ?? '',
      tenantId: tenantOf(request),
      userPrincipalName: claimOf(request, 'upn') ?? '',
    }
  },
  deployment: ({ scope: { context } }: Arguments): Json => ({ ...context.request, name: context.id.name }),
  environment: (): Json => PUBLIC_CLOUD,
  managementGroup: ({ scope: { context } }: Arguments): Json =>
    (context.cloud.view(context.id.parent?.id) ?? null) as Json,
  parameters: (args: Arguments): Json => args.scope.parameter(args.text(0)),
  resourceGroup,
  subscription: ({ scope: { context } }: Arguments): Json => {
    const subscriptionId = context.id.subscription
    return {
      id: `/subscriptions/${subscriptionId}`,
      subscriptionId,
      tenantId: tenantOf(context.cloud.request),
      displayName: 'Fauxzure',
    }
  },
  tenant: ({ scope: { context } }: Arguments): Json => {
    const tenantId = tenantOf(context.cloud.request)
    return { id: `/tenants/${tenantId}`, tenantId, displayName: 'Fauxzure' }
  },
  variables: (args: Arguments): Json => args.scope.variable(args.text(0)),
}
