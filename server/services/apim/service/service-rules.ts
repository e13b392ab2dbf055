import { defineRules } from '../../../arm/rules/rule.ts'
import type { Write } from '../../../arm/service.ts'
import { valueAt } from '../../../common/json.ts'
import { rivals } from '../entity.ts'
import { SERVICE } from '../scope.ts'
import { refuseField, validationRules } from '../validation.ts'
import { OF_SERVICE, PROVIDER_SOURCE, type ServiceProperties } from './model.ts'
import { isRestore } from './soft-delete.ts'
import { tierOf, tiers } from './tiers.ts'

export const serviceRules = defineRules(OF_SERVICE, SERVICE, {
  'apim-name-taken': {
    summary: 'Another service, in any group or subscription, has the name.',
    status: 409,
    code: 'ServiceAlreadyExists',
    basis: 'reported',
    evidence: [
      'https://github.com/hashicorp/terraform-provider-azurerm/issues/32447',
      'https://github.com/hashicorp/terraform-provider-azurerm/issues/5070',
    ],
    wayOut: 'The name is part of a host name, so make it unique in all of Azure.',
  },
  'apim-private-at-create': {
    summary: 'Public network access is off at creation, or is turned off with no approved private endpoint.',
    code: 'NotSupported',
    basis: 'reported',
    evidence: [
      'https://github.com/hashicorp/terraform-provider-azurerm/issues/21506',
      'https://github.com/Azure/azure-rest-api-specs/issues/24947',
    ],
    wayOut: 'Create the service and its private endpoint first, and turn public access off in a second apply.',
  },
  'apim-invalid-sku': {
    summary: 'A tier does not exist, or does not have that many units.',
    evidence: [PROVIDER_SOURCE],
  },
  'apim-tier-change': {
    summary: 'A service is moved between the Consumption, classic and v2 tiers.',
    code: 'ChangingSkuTypeNotSupported',
    basis: 'reported',
    evidence: ['https://learn.microsoft.com/azure/api-management/upgrade-and-scale'],
    wayOut: 'Create a new service in the other tier.',
  },
})

export function serviceNameKey(name: string): string {
  return `apim-service:${name}`
}

export function isValidServiceName(name: string): boolean {
  return /^[a-z]([a-z0-9-]{0,48}[a-z0-9])?$/i.test(name)
}

function checkSku({ cloud, resource, previous }: Write<ServiceProperties>): void {
  const { name = '', capacity = 0 } = resource.sku ?? {}
  const { maxUnits, generation } = tierOf(resource)
  if (!Object.hasOwn(tiers(), name)) cloud.refuse(serviceRules['apim-invalid-sku'], `The SKU '${name}' is not known.`)
  if (capacity > maxUnits || capacity < Math.min(maxUnits, 1)) {
    cloud.refuse(serviceRules['apim-invalid-sku'], `The ${name} tier cannot have a capacity of ${capacity}.`)
  }
  if (previous && tierOf(previous).generation !== generation) {
    cloud.refuse(
      serviceRules['apim-tier-change'],
      `Changing SkuType from '${previous.sku?.name}' to '${name}' is not Supported.`,
    )
  }
}

function checkPublicAccess({ cloud, resource, previous, sent }: Write<ServiceProperties>): void {
  if (resource.properties.publicNetworkAccess === 'Enabled' || isRestore({ sent })) return
  if (previous?.properties.publicNetworkAccess === 'Disabled') return
  const isApproved = cloud
    .children(resource.id, 'privateEndpointConnections')
    .some((connection) => valueAt(connection, 'properties.privateLinkServiceConnectionState.status') === 'Approved')
  if (isApproved) return
  const when = previous ? 'without an approved private endpoint connection' : 'during service creation'
  cloud.refuse(
    serviceRules['apim-private-at-create'],
    `Blocking all public network access by setting property \`publicNetworkAccess\` of API Management service ${resource.name} is not enabled ${when}.`,
  )
}

export function checkService(write: Write<ServiceProperties>): void {
  const { cloud, resource } = write
  const { id, name, properties } = resource
  const refuse = (field: string, message: string): void =>
    refuseField(cloud, validationRules['apim-invalid-field'], field, message)
  if (!isValidServiceName(name)) {
    refuse(
      'name',
      'A name has up to 50 letters, digits and hyphens, starts with a letter and does not end with a hyphen.',
    )
  }
  for (const field of ['publisherEmail', 'publisherName'] as const) {
    if (!properties[field] || properties[field].length > 100) refuse(field, `'${field}' needs 1 to 100 characters.`)
  }
  if (rivals(cloud, serviceNameKey(name), id).length > 0)
    cloud.refuse(serviceRules['apim-name-taken'], `Api service already exists: ${name}`)
  checkSku(write)
  checkPublicAccess(write)
}
