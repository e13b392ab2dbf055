import type { Call, Cloud, Resource, ResourceId, Service, Write } from '../../arm/door.ts'
import { defineRules, defineType, findRegion, idOf, same, WorldwideNames } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { cloneJson, fillDefaults, type JsonObject, textAt } from '../../common/json.ts'
import { nameUnavailable } from '../shared/conventions.ts'
import { type NetworkAcls, subnetWithoutEndpoint } from '../shared/service-endpoints.ts'
import { keyActions, newKeys } from './keys.ts'

export const ACCOUNT = 'Microsoft.Storage/storageAccounts'

interface AccountProperties {
  allowBlobPublicAccess?: boolean
  allowSharedKeyAccess?: boolean
  networkAcls?: NetworkAcls
  routingPreference?: { publishMicrosoftEndpoints?: boolean; publishInternetEndpoints?: boolean }
  [field: string]: unknown
}

type Account = Resource<AccountProperties>

const ACCOUNT_ERRORS =
  'https://learn.microsoft.com/en-us/azure/azure-resource-manager/troubleshooting/error-storage-account-name'
const ACCOUNT_NAME = /^[a-z0-9]{3,24}$/
const SKU = /^(Standard(V2)?_(L|Z|G|GZ)RS|Standard_RAGZ?RS|Premium(V2)?_[LZ]RS)$/i
const DEFAULTS = {
  privateEndpointConnections: [],
  minimumTlsVersion: 'TLS1_0',
  allowBlobPublicAccess: false,
  allowCrossTenantReplication: false,
  supportsHttpsTrafficOnly: true,
  networkAcls: { bypass: 'AzureServices', virtualNetworkRules: [], ipRules: [], defaultAction: 'Allow' },
  statusOfPrimary: 'available',
}

const rules = defineRules({}, ACCOUNT, {
  'storage-account-name-invalid': {
    summary: 'A storage account name is not 3 to 24 lower-case letters and digits.',
    needs: { name: ACCOUNT_NAME },
    code: 'AccountNameInvalid',
    message: invalidNameMessage('{name}'),
    evidence: [ACCOUNT_ERRORS],
  },
  'storage-account-name-taken': {
    summary: 'Another subscription has a storage account of this name.',
    needs: (write: Write): boolean => same(firstOfName(write).subscription, write.id.subscription),
    status: 409,
    code: 'StorageAccountAlreadyTaken',
    message: takenMessage('{name}'),
    evidence: [ACCOUNT_ERRORS],
  },
  'storage-account-in-another-group': {
    summary: 'Another resource group of the subscription has a storage account of this name.',
    when: (write: Write): boolean => same(firstOfName(write).subscription, write.id.subscription),
    needs: (write: Write): boolean => firstOfName(write).key === write.id.key,
    status: 409,
    code: 'StorageAccountInAnotherResourceGroup',
    message: 'The account {name} is already in another resource group in this subscription.',
    evidence: [ACCOUNT_ERRORS],
  },
  'storage-account-sku-invalid': {
    summary: 'A storage account has no SKU, or one that does not exist, such as Premium_GRS.',
    needs: { 'sku.name': SKU },
    stage: 'shape',
    code: 'InvalidValuesForRequestParameters',
    message: 'Values for request parameters are invalid: sku.',
  },
  'storage-subnet-without-endpoint': {
    summary: "A storage account's firewall admits a subnet that lacks the Microsoft.Storage service endpoint.",
    forbids: subnetWithoutEndpoint('Microsoft.Storage'),
    code: 'NetworkAclsValidationFailure',
    message:
      'Validation of network acls failure: SubnetsHaveNoServiceEndpointsConfigured:Subnets {found} do not have ServiceEndpoints for Microsoft.Storage resources configured.',
    wayOut: 'Add Microsoft.Storage to the service_endpoints of the subnet.',
  },
})

const names = new WorldwideNames({
  keyOf: (name: string): string => `storage-account:${name}`,
  isValid: (name: string): boolean => ACCOUNT_NAME.test(name),
})

export function accountNamed(cloud: Cloud, name: string): Account | undefined {
  return cloud.lookup<AccountProperties>(names.keyOf(name))[0]
}

/** The account that has had the name longest, which may be the one that is written. */
function firstOfName({ cloud, id }: Write): ResourceId {
  return idOf(accountNamed(cloud, id.name)?.id ?? id.id)
}

function takenMessage(name: string): string {
  return `The storage account named ${name} is already taken.`
}

function invalidNameMessage(name: string): string {
  return `${name} is not a valid storage account name. Storage account name must be between 3 and 24 characters in length and use numbers and lower-case letters only.`
}

/** The first word of each of the account's host names. */
function servicesOf({ kind, sku }: Account): string[] {
  if (kind === 'FileStorage') return ['file']
  if (kind === 'BlobStorage') return ['dfs', 'blob', 'table']
  const modern = kind === 'Storage' ? [] : ['dfs', 'web']
  return [...modern, 'blob', ...(sku?.tier === 'Premium' ? [] : ['queue', 'table', 'file'])]
}

function endpointsOf(account: Account, suffix: string, services: string[]): JsonObject {
  const urls = (route: string, of = services): JsonObject => {
    const host = (service: string): string => `${account.name}${route}${suffix}.${service.replace('web', 'z6.web')}`
    return Object.fromEntries(of.map((service) => [service, `https://${host(service)}.core.windows.net/`]))
  }
  const { publishMicrosoftEndpoints, publishInternetEndpoints } = account.properties.routingPreference ?? {}
  const overInternet = services.filter((service) => service !== 'queue' && service !== 'table')
  return {
    ...urls(''),
    microsoftEndpoints: publishMicrosoftEndpoints ? urls('-microsoftrouting') : undefined,
    internetEndpoints: publishInternetEndpoints ? urls('-internetrouting', overInternet) : undefined,
  }
}

function shape({ cloud, resource, previous, hidden }: Write<AccountProperties>): void {
  const now = cloud.clock.isoNow()
  hidden.keys ??= newKeys(cloud)
  if (!previous) hidden.wasCreatedClosed = same(textAt(resource, 'properties.networkAcls.defaultAction'), 'Deny')
  // Storage treats a PUT of an existing account as an update of the settings that it gives.
  resource.properties = { ...cloneJson(previous?.properties), ...resource.properties }
  resource.kind ??= previous?.kind ?? 'StorageV2'
  const name = resource.sku?.name ?? ''
  resource.sku = { name, tier: /^Premium/i.test(name) ? 'Premium' : 'Standard' }
  const encrypted = { keyType: 'Account', enabled: true, lastEnabledTime: now }
  const hasTiers = resource.sku.tier === 'Standard' && /^(StorageV2|BlobStorage)$/.test(resource.kind)
  fillDefaults(resource.properties, {
    ...DEFAULTS,
    accessTier: hasTiers ? 'Hot' : undefined,
    creationTime: now,
    keyCreationTime: { key1: now, key2: now },
    encryption: { services: { file: encrypted, blob: encrypted }, keySource: 'Microsoft.Storage' },
  })
  const services = servicesOf(resource)
  const readable = services.filter((service) => service !== 'file')
  const secondaryLocation = /GZ?RS$/i.test(name) ? findRegion(resource.location ?? '')?.pairedRegion : undefined
  Object.assign(resource.properties, {
    primaryLocation: resource.location,
    primaryEndpoints: endpointsOf(resource, '', services),
    secondaryLocation,
    statusOfSecondary: secondaryLocation && 'available',
    secondaryEndpoints: /_RA/i.test(name) ? endpointsOf(resource, '-secondary', readable) : undefined,
  })
  for (const rule of resource.properties.networkAcls?.virtualNetworkRules ?? []) {
    Object.assign(rule, { action: 'Allow', state: 'Succeeded' })
  }
}

function addServices({ cloud, id, resource }: Write<AccountProperties>): void {
  for (const service of servicesOf(resource)) {
    const serviceId = `${id.id}/${service}Services/default`
    if (service !== 'dfs' && service !== 'web' && !cloud.get(serviceId)) cloud.put(serviceId, {})
  }
}

/** A new account is answered with 202. As a convention, that would pass on to its containers and shares. */
function write({ standard }: Call<AccountProperties>): Answer {
  const result = standard()
  return result.status === 201 ? { ...result, status: 202 } : result
}

function listLinkResources({ resource }: Call<AccountProperties>): Answer {
  const value = servicesOf(resource).map((name) => ({
    id: `${resource.id}/privateLinkResources/${name}`,
    name,
    type: `${ACCOUNT}/privateLinkResources`,
    properties: { groupId: name, requiredMembers: [name], requiredZoneNames: [`privatelink.${name}.core.windows.net`] },
  }))
  return ok({ value })
}

const checkName = names.check({
  Invalid: (name: string): object => nameUnavailable('AccountNameInvalid', invalidNameMessage(name)),
  AlreadyExists: (name: string): object => nameUnavailable('AlreadyExists', takenMessage(name)),
})

export const storageAccounts: Service = {
  rules: [rules],
  types: [
    defineType<AccountProperties>({
      type: ACCOUNT,
      defaults: { tags: {} },
      lookupKeys: ({ name }: Account): string[] => [names.keyOf(name)],
      shape,
      effects: addServices,
      endpoints: { PUT: write, 'GET privateLinkResources': listLinkResources, ...keyActions },
    }),
  ],
  routes: { 'POST /subscriptions/{subscription}/providers/Microsoft.Storage/checkNameAvailability': checkName },
}
