import { ArmError } from '../../arm/errors.ts'
import { same } from '../../arm/ids.ts'
import { defineType, type RouteCall, type Service, type Write } from '../../arm/service.ts'
import { type Answer, ok } from '../../common/http.ts'
import { cloneJson } from '../../common/json.ts'
import { subnetWithoutEndpoint } from '../shared/service-endpoints.ts'
import { deletedVaultNamed, keepDeletedVault } from './deleted-vaults.ts'
import { Items, type Vault, type VaultProperties } from './items.ts'
import { vaultNamed } from './look-up.ts'
import { keyVaultRules, VAULT } from './rules.ts'

const NAME = /^(?=.{3,24}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/i

function recover({ cloud, id, resource, hidden }: Write<VaultProperties>): void {
  const deleted = deletedVaultNamed(cloud, id.name)
  if (!deleted || !same(deleted.properties.vaultId, id.id) || deleted.properties.location !== resource.location) {
    throw new ArmError(
      400,
      'SoftDeletedVaultDoesNotExist',
      'A soft deleted vault with the given name does not exist in this resource group and location.',
    )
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
  if (properties.softDeleteRetentionInDays >= 7 && properties.softDeleteRetentionInDays <= 90) return
  throw new ArmError(400, 'BadRequest', 'The property "softDeleteRetentionInDays" must be between 7 and 90.')
}

function check({ cloud, id, resource: { properties }, previous }: Write<VaultProperties>): void {
  if (!NAME.test(id.name)) {
    cloud.refuse(
      keyVaultRules['vault-name-invalid'],
      `The vault name '${id.name}' is invalid. A vault's name must be between 3-24 alphanumeric characters, begin with a letter, end with a letter or digit, and not contain consecutive hyphens.`,
    )
  }
  if (!same(vaultNamed(cloud, id.name)?.id, id.id)) {
    cloud.refuse(
      keyVaultRules['vault-name-taken'],
      `The vault name '${id.name}' is already in use. Vault names are globally unique.`,
    )
  }
  if (!previous && deletedVaultNamed(cloud, id.name)) {
    cloud.refuse(
      keyVaultRules['vault-name-soft-deleted'],
      'A vault with the same name already exists in deleted state. You need to either recover or purge existing key vault.',
    )
  }
  if (previous?.properties.enablePurgeProtection && !properties.enablePurgeProtection) {
    cloud.refuse(
      keyVaultRules['vault-retention-fixed'],
      'The property "enablePurgeProtection" cannot be set to false. Enabling the purge protection for a vault is an irreversible action.',
    )
  }
  if (previous && previous.properties.softDeleteRetentionInDays !== properties.softDeleteRetentionInDays) {
    cloud.refuse(
      keyVaultRules['vault-retention-fixed'],
      `The property "softDeleteRetentionInDays" has been set already and it can't be modified.`,
    )
  }
  const subnet = subnetWithoutEndpoint(cloud, properties.networkAcls, 'Microsoft.KeyVault')
  if (!subnet) return
  cloud.refuse(
    keyVaultRules['vault-subnet-without-endpoint'],
    `Operation on Virtual Network could not be performed. Subnets ${subnet} do not have ServiceEndpoints for Microsoft.KeyVault resources configured.`,
  )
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
      lookupKeys: ({ name }: Vault): string[] => [`vault:${name}`],
      shape,
      check,
      afterRemove: keepDeletedVault,
    }),
    defineType({ type: `${VAULT}/secrets`, secrets: ['properties.value'], shape: shapeSecret }),
  ],
  routes: {
    'POST /subscriptions/{subscription}/providers/Microsoft.KeyVault/checkNameAvailability'({
      cloud,
      request,
    }: RouteCall): Answer {
      const name = String(request.json().name ?? '')
      const isTaken = vaultNamed(cloud, name) ?? deletedVaultNamed(cloud, name)
      const reason = NAME.test(name) ? isTaken && 'AlreadyExists' : 'AccountNameInvalid'
      return ok({ nameAvailable: !reason, reason })
    },
  },
}
