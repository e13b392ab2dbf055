import type { Cloud, Service, Write } from '../../arm/door.ts'
import { defineRules, defineType, providerDocs, same, vaultDocs, WorldwideNames } from '../../arm/door.ts'
import { cloneJson } from '../../common/json.ts'
import { subnetWithoutEndpoint } from '../shared/service-endpoints.ts'
import { changeAccessPolicies } from './access-policies.ts'
import { deletedVaultNamed, keepDeletedVault } from './deleted-vaults.ts'
import { Items, type Vault, type VaultProperties } from './items.ts'
import { vaultKey } from './look-up.ts'
import { keyVaultRules, VAULT } from './rules.ts'

const NAME = /^(?=.{3,24}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/i

const names = new WorldwideNames({
  keyOf: vaultKey,
  isValid: (name: string): boolean => NAME.test(name),
  isReserved: (cloud: Cloud, name: string): boolean => deletedVaultNamed(cloud, name) !== undefined,
})

const rules = defineRules({}, VAULT, {
  'vault-nothing-to-recover': {
    summary: 'A vault is recovered, and no deleted one has its name, group and region.',
    code: 'SoftDeletedVaultDoesNotExist',
  },
  'vault-retention-out-of-range': {
    summary: "A vault's retention period is not 7 to 90 days.",
    field: 'properties.softDeleteRetentionInDays',
    range: [7, 90],
    stage: 'shape',
    code: 'BadRequest',
    message: 'The property "{key}" must be between {min} and {max}.',
  },
  'vault-name-invalid': {
    summary: 'A vault name is not 3 to 24 letters, digits and single hyphens, beginning with a letter.',
    needs: { name: NAME },
    code: 'VaultNameNotValid',
    message:
      "The vault name '{name}' is invalid. A vault's name must be between 3-24 alphanumeric characters, begin with a letter, end with a letter or digit, and not contain consecutive hyphens.",
    evidence: [vaultDocs('general/common-error-codes')],
  },
  'vault-name-taken': {
    summary: 'Another vault, in any subscription, has this name.',
    worldwideName: names,
    status: 409,
    code: 'VaultAlreadyExists',
    message: "The vault name '{name}' is already in use. Vault names are globally unique.",
    evidence: [vaultDocs('general/common-error-codes')],
  },
  'vault-name-soft-deleted': {
    summary: 'A deleted vault that has not been purged has this name.',
    forbids: ({ cloud, id, previous }: Write): unknown => !previous && deletedVaultNamed(cloud, id.name),
    status: 409,
    code: 'ConflictError',
    message:
      'A vault with the same name already exists in deleted state. You need to either recover or purge existing key vault.',
    basis: 'inferred',
    evidence: [vaultDocs('general/soft-delete-overview')],
    wayOut: 'Recover the deleted vault in its own group and region, purge it, or choose another name.',
  },
  'vault-retention-fixed': {
    summary: "A vault's purge protection is turned off, or its retention period is changed.",
    cases: [
      {
        field: 'properties.enablePurgeProtection',
        changes: { true: [] },
        message:
          'The property "{key}" cannot be set to false. Enabling the purge protection for a vault is an irreversible action.',
      },
      {
        immutable: 'properties.softDeleteRetentionInDays',
        message: `The property "{key}" has been set already and it can't be modified.`,
      },
    ],
    code: 'BadRequest',
    basis: 'inferred',
    evidence: [vaultDocs('general/soft-delete-overview'), providerDocs('key_vault')],
  },
  'vault-subnet-without-endpoint': {
    summary: "A vault's firewall admits a subnet that lacks the Microsoft.KeyVault service endpoint.",
    forbids: subnetWithoutEndpoint('Microsoft.KeyVault'),
    code: 'VirtualNetworkNotValid',
    message:
      'Operation on Virtual Network could not be performed. Subnets {found} do not have ServiceEndpoints for Microsoft.KeyVault resources configured.',
    wayOut: 'Add Microsoft.KeyVault to the service_endpoints of the subnet.',
  },
})

function recover({ cloud, id, resource, hidden }: Write<VaultProperties>): void {
  const deleted = deletedVaultNamed(cloud, id.name)
  if (!deleted || !same(deleted.properties.vaultId, id.id) || deleted.properties.location !== resource.location) {
    cloud.refuse(
      rules['vault-nothing-to-recover'],
      'A soft deleted vault with the given name does not exist in this resource group and location.',
    )
    return
  }
  const { properties = {}, contacts } = cloneJson(
    cloud.hidden<{ properties: VaultProperties; contacts: [] }>(deleted.id),
  )
  const { softDeleteRetentionInDays, enablePurgeProtection = resource.properties.enablePurgeProtection } = properties
  const accessPolicies = resource.properties.accessPolicies?.length
    ? resource.properties.accessPolicies
    : properties.accessPolicies
  resource.properties = {
    ...properties,
    ...resource.properties,
    accessPolicies,
    softDeleteRetentionInDays,
    enablePurgeProtection,
  }
  hidden.contacts = contacts
  cloud.remove(deleted.id)
}

function shape(write: Write<VaultProperties>): void {
  const { resource, previous } = write
  if (same(String(resource.properties.createMode), 'recover') && !previous) recover(write)
  const { properties } = resource
  delete properties.createMode
  properties.vaultUri = `https://${resource.name.toLowerCase()}.vault.azure.net/`
  properties.softDeleteRetentionInDays ??= previous?.properties.softDeleteRetentionInDays ?? 90
  properties.enablePurgeProtection ??= previous?.properties.enablePurgeProtection
}

/** Templates write secrets through Resource Manager, which never gives a value back. */
function shapeSecret({ cloud, id, resource }: Write): void {
  const { value, ...properties } = resource.properties
  const secrets = new Items(cloud, cloud.get(id.parent?.key) as Vault, 'secrets')
  const { contentType, attributes } = properties
  const secret =
    value === undefined
      ? secrets.version(id.name)
      : secrets.add(id.name, { attributes, tags: resource.tags }, { value, contentType })
  resource.properties = { ...properties, secretUri: secrets.url(id.name), secretUriWithVersion: secret?.id }
}

export const vaults: Service = {
  rules: [rules, keyVaultRules],
  types: [
    defineType<VaultProperties>({
      type: VAULT,
      conventions: { statuses: { create: 200 } },
      defaults: {
        tags: {},
        properties: {
          accessPolicies: [],
          enabledForDeployment: false,
          enableSoftDelete: true,
          publicNetworkAccess: 'Enabled',
        },
      },
      shape,
      afterRemove: keepDeletedVault,
      endpoints: { 'PUT accessPolicies/{change}': changeAccessPolicies },
    }),
    defineType({ type: `${VAULT}/secrets`, secrets: ['properties.value'], shape: shapeSecret }),
  ],
  routes: {
    'POST /subscriptions/{subscription}/providers/Microsoft.KeyVault/checkNameAvailability': names.check({
      Invalid: (): object => ({ nameAvailable: false, reason: 'AccountNameInvalid' }),
    }),
  },
}
