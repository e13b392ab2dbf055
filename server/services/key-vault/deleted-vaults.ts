// A deleted vault keeps its name and its content until it is purged, or its retention period ends.

import type { Call, Cloud, Removal, Resource, RouteCall, Service } from '../../arm/door.ts'
import { defineType, isWithin, listAnswer } from '../../arm/door.ts'
import type { Answer } from '../../common/http.ts'
import type { JsonObject } from '../../common/json.ts'
import { type VaultProperties, vaultItems } from './items.ts'
import { keyVaultRules } from './rules.ts'

const DELETED_VAULT = 'Microsoft.KeyVault/locations/deletedVaults'
const DAY_MS = 86_400_000

interface DeletedVault {
  vaultId: string
  location: string
  scheduledPurgeDate: string
  purgeProtectionEnabled?: boolean
}

function purge(cloud: Cloud, deleted: Resource<DeletedVault>): void {
  vaultItems.clear(cloud, deleted.properties.vaultId)
  cloud.remove(deleted.id)
}

function hasExpired(cloud: Cloud, deleted: Resource<DeletedVault>): boolean {
  return Date.parse(deleted.properties.scheduledPurgeDate) <= cloud.clock.now()
}

export function deletedVaultNamed(cloud: Cloud, name: string): Resource<DeletedVault> | undefined {
  const [deleted] = cloud.lookup<DeletedVault>(`deleted-vault:${name}`)
  if (!deleted || !hasExpired(cloud, deleted)) return deleted
  purge(cloud, deleted)
  return undefined
}

export function keepDeletedVault({ cloud, id, resource, hidden }: Removal<VaultProperties>): void {
  const { location, tags, properties } = resource
  const purgeTime = cloud.clock.now() + (properties.softDeleteRetentionInDays ?? 90) * DAY_MS
  const deleted = {
    vaultId: resource.id,
    location,
    tags,
    deletionDate: cloud.clock.isoNow(),
    scheduledPurgeDate: new Date(purgeTime).toISOString(),
    purgeProtectionEnabled: properties.enablePurgeProtection,
  }
  cloud.put(
    `/subscriptions/${id.subscription}/providers/Microsoft.KeyVault/locations/${location}/deletedVaults/${id.name}`,
    { properties: deleted },
    { properties: { ...properties } as JsonObject, contacts: hidden.contacts },
  )
}

function listDeleted({ cloud, request }: RouteCall): Answer {
  const all = cloud.ofType<DeletedVault>(DELETED_VAULT)
  const own = all.filter((deleted) => isWithin(deleted.id, request.id?.id ?? '') && !hasExpired(cloud, deleted))
  return listAnswer(request, own, (deleted) => deleted)
}

export const deletedVaults: Service = {
  types: [
    defineType<DeletedVault>({
      type: DELETED_VAULT,
      looseReferences: ['properties.vaultId'],
      lookupKeys: ({ name }: Resource<DeletedVault>): string[] => [`deleted-vault:${name}`],
      endpoints: {
        GET({ cloud, id, standard }: Call<DeletedVault>): Answer {
          deletedVaultNamed(cloud, id.name)
          return standard()
        },
        'POST purge'({ cloud, resource, accepted }: Call<DeletedVault>): Answer {
          if (resource.properties.purgeProtectionEnabled && !hasExpired(cloud, resource)) {
            cloud.refuse(keyVaultRules['vault-purge-protected'], "Operation 'DeletedVaultPurge' is not allowed.")
          }
          purge(cloud, resource)
          return accepted()
        },
      },
    }),
  ],
  routes: { 'GET /subscriptions/{subscription}/providers/Microsoft.KeyVault/deletedVaults': listDeleted },
}
