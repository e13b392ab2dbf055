import type { Cloud, Constraint, Write } from '../../../arm/door.ts'
import { defineRules, providerIssue, WorldwideNames } from '../../../arm/door.ts'
import { valueAt } from '../../../common/json.ts'
import { SERVICE } from '../scope.ts'
import { OF_SERVICE, PROVIDER_SOURCE, type ServiceProperties } from './model.ts'
import { deletedServiceNamed, isRestore } from './soft-delete.ts'
import { minUnitsOf, tierOf, tiers } from './tiers.ts'

const NAME = /^[a-z]([a-z0-9-]{0,48}[a-z0-9])?$/i
const PUBLISHER = ['properties.publisherEmail', 'properties.publisherName']

export const serviceNames = new WorldwideNames({
  keyOf: (name: string): string => `apim-service:${name}`,
  isValid: (name: string): boolean => NAME.test(name),
  isReserved: (cloud: Cloud, name: string): boolean => deletedServiceNamed(cloud, name) !== undefined,
})

export const serviceRules = defineRules(OF_SERVICE, SERVICE, {
  'apim-name-taken': {
    summary: 'Another service, in any group or subscription, has the name.',
    worldwideName: serviceNames,
    status: 409,
    code: 'ServiceAlreadyExists',
    message: 'Api service already exists: {name}',
    evidence: [providerIssue(32447), providerIssue(5070)],
    wayOut: 'The name is part of a host name, so make it unique in all of Azure.',
  },
  'apim-invalid-sku': {
    summary: 'A tier does not exist, or does not have that many units.',
    cases: [
      { needs: { 'sku.name': tiers.all.map(({ name }) => name) }, message: "The SKU '{sku.name}' is not known." },
      {
        field: 'sku.capacity',
        range: [({ resource }: Write): number => minUnitsOf(resource), tiers.limit('maxUnits')],
        message: 'The {sku.name} tier cannot have a capacity of {value}.',
      },
    ],
    evidence: [PROVIDER_SOURCE],
  },
  'apim-tier-change': {
    summary: 'A service is moved between the Consumption, classic and v2 tiers.',
    when: ({ resource, previous = resource }: Write): boolean =>
      tierOf(previous).generation !== tierOf(resource).generation,
    immutable: 'sku.name',
    stage: 'after-check',
    code: 'ChangingSkuTypeNotSupported',
    message: "Changing SkuType from '{previous}' to '{value}' is not Supported.",
    evidence: ['https://learn.microsoft.com/azure/api-management/upgrade-and-scale'],
    wayOut: 'Create a new service in the other tier.',
  },
  'apim-private-at-create': {
    summary: 'Public network access is off at creation, or is turned off with no approved private endpoint.',
    forbids: prematureBlocking,
    stage: 'after-check',
    code: 'NotSupported',
    message:
      'Blocking all public network access by setting property `publicNetworkAccess` of API Management service {name} is not enabled {found}.',
    evidence: [providerIssue(21506), 'https://github.com/Azure/azure-rest-api-specs/issues/24947'],
    wayOut: 'Create the service and its private endpoint first, and turn public access off in a second apply.',
  },
})

export const SERVICE_CONSTRAINTS: readonly Constraint[] = [
  {
    field: 'name',
    pattern: NAME,
    message: 'A name has up to 50 letters, digits and hyphens, starts with a letter and does not end with a hyphen.',
  },
  { required: PUBLISHER, message: "'{key}' needs 1 to 100 characters." },
  { field: PUBLISHER, maxLength: 100, message: "'{key}' needs 1 to 100 characters." },
]

/** If public access is turned off too early, Azure's words for when that is. */
function prematureBlocking({ cloud, resource, previous, sent }: Write<ServiceProperties>): string | undefined {
  if (resource.properties.publicNetworkAccess === 'Enabled' || isRestore({ sent })) return undefined
  if (previous?.properties.publicNetworkAccess === 'Disabled') return undefined
  const isApproved = cloud
    .children(resource.id, 'privateEndpointConnections')
    .some((connection) => valueAt(connection, 'properties.privateLinkServiceConnectionState.status') === 'Approved')
  if (isApproved) return undefined
  return previous ? 'without an approved private endpoint connection' : 'during service creation'
}
