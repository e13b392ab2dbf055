// Secrets, keys and certificates: named, versioned, and kept for a while after they are deleted.

import { ArmError, type Cloud, type Resource } from '../../arm/door.ts'
import { isObject, type Json, type JsonObject } from '../../common/json.ts'
import { OwnedTable } from '../shared/owned-table.ts'
import type { NetworkAcls } from '../shared/service-endpoints.ts'
import { keyVaultRules } from './rules.ts'

export interface AccessPolicy {
  objectId?: string
  applicationId?: string
  permissions?: Record<string, string[]>
}

export interface VaultProperties {
  tenantId?: string
  vaultUri?: string
  createMode?: string
  accessPolicies?: AccessPolicy[]
  networkAcls?: NetworkAcls
  enableRbacAuthorization?: boolean
  enablePurgeProtection?: boolean
  softDeleteRetentionInDays?: number
}

export type Vault = Resource<VaultProperties>
export type Kind = 'secrets' | 'keys' | 'certificates'

/** One version, as it is answered. */
export interface Bundle extends JsonObject {
  id: string
  attributes: JsonObject
}

export interface Item {
  /** Oldest first. */
  readonly versions: Bundle[]
  /** A certificate's policy, or a key's rotation policy. */
  readonly policy?: JsonObject | undefined
  readonly deletion?: { deletedDate: number; scheduledPurgeDate: number } | undefined
}

const DAY_SECONDS = 86_400
export const NOUNS: Record<Kind, string> = { secrets: 'Secret', keys: 'Key', certificates: 'Certificate' }
export const vaultItems = new OwnedTable<Item>('vault-items')

export function badParameter(message: string): ArmError {
  return new ArmError(400, 'BadParameter', message)
}

export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {}
}

/** The items of one kind in one vault. */
export class Items {
  constructor(
    readonly cloud: Cloud,
    readonly vault: Vault,
    readonly kind: Kind,
  ) {}

  get now(): number {
    return Math.floor(this.cloud.clock.now() / 1000)
  }

  of(kind: Kind): Items {
    return new Items(this.cloud, this.vault, kind)
  }

  newVersion(): string {
    return this.cloud.random.hex(32)
  }

  url(...path: string[]): string {
    return `${this.vault.properties.vaultUri}${this.kind}/${path.join('/')}`
  }

  /** Deleted or not, unless its time has run out. */
  find(name: string): Item | undefined {
    const item = vaultItems.get(this.cloud, this.vault.id, this.keyOf(name))
    return item?.deletion && item.deletion.scheduledPurgeDate <= this.now ? undefined : item
  }

  list(): Item[] {
    const keys = vaultItems.list(this.cloud, this.vault.id).map(([key]) => key.split('/'))
    return keys.flatMap(([kind, name = '']) => (kind === this.kind && this.find(name)) || [])
  }

  /** The newest version unless one is named. */
  version(name: string, version?: string): Bundle | undefined {
    const { versions = [], deletion } = this.find(name) ?? {}
    if (deletion) return undefined
    return version ? versions.find(({ id }) => id.endsWith(`/${version.toLowerCase()}`)) : versions.at(-1)
  }

  require(name: string, state: 'live' | 'deleted' = 'live'): Item {
    const item = this.find(name)
    if (!item || (item.deletion ? 'deleted' : 'live') !== state) throw this.notFound(name)
    return item
  }

  notFound(name: string): ArmError {
    const noun = NOUNS[this.kind]
    return new ArmError(
      404,
      `${noun}NotFound`,
      `A ${noun.toLowerCase()} with (name/id) ${name} was not found in this key vault.`,
    )
  }

  save(name: string, item: Item): void {
    vaultItems.set(this.cloud, this.vault.id, this.keyOf(name), item)
  }

  /** `sent` gives its tags and attributes. */
  add(name: string, sent: JsonObject, fields: JsonObject, version = this.newVersion()): Bundle {
    if (!/^[0-9a-z-]{1,127}$/i.test(name))
      this.cloud.refuse(keyVaultRules['vault-item-name-invalid'], `The request URI contains an invalid name: ${name}`)
    const item = this.find(name)
    if (item?.deletion) {
      const message = `${NOUNS[this.kind]} ${name} is currently in a deleted but recoverable state, and its name cannot be reused; in this state, it can only be recovered or purged.`
      this.cloud.refuse(keyVaultRules['vault-item-soft-deleted'], message)
    }
    if (item) this.requireManaged(name, item, fields.managed === true)
    const { enablePurgeProtection, softDeleteRetentionInDays: recoverableDays } = this.vault.properties
    const recoveryLevel = `${recoverableDays === 90 ? '' : 'Customized'}Recoverable${enablePurgeProtection ? '' : '+Purgeable'}`
    const { enabled, nbf, exp } = objectOf(sent.attributes)
    const attributes = {
      enabled: enabled ?? true,
      nbf,
      exp,
      created: this.now,
      updated: this.now,
      recoveryLevel,
      recoverableDays,
    }
    const bundle = { id: this.url(name, version), ...fields, attributes, tags: objectOf(sent.tags) }
    this.save(name, { versions: [...(item?.versions ?? []), bundle], policy: item?.policy })
    return bundle
  }

  remove(name: string): Item {
    this.requireManaged(name, this.require(name), false)
    const scheduledPurgeDate = this.now + (this.vault.properties.softDeleteRetentionInDays ?? 90) * DAY_SECONDS
    this.setDeletion(name, { deletedDate: this.now, scheduledPurgeDate })
    return this.require(name, 'deleted')
  }

  recover(name: string): Item {
    this.requireManaged(name, this.require(name, 'deleted'), false)
    this.setDeletion(name, undefined)
    return this.require(name)
  }

  purge(name: string): void {
    this.requireManaged(name, this.require(name, 'deleted'), false)
    if (this.vault.properties.enablePurgeProtection) {
      this.cloud.refuse(
        keyVaultRules['vault-purge-protected'],
        'Operation "purge" is not allowed because purge protection is enabled for this vault.',
      )
    }
    for (const items of this.withBacking()) vaultItems.delete(this.cloud, this.vault.id, items.keyOf(name))
  }

  private requireManaged(name: string, { versions }: Item, isManaged: boolean): void {
    if ((versions[0]?.managed === true) === isManaged) return
    this.cloud.refuse(
      keyVaultRules['vault-certificate-name-shared'],
      `A certificate and a ${NOUNS[this.kind].toLowerCase()} of its own cannot share the name ${name}.`,
    )
  }

  private setDeletion(name: string, deletion: Item['deletion']): void {
    for (const items of this.withBacking()) {
      const item = items.find(name)
      if (item) items.save(name, { ...item, deletion })
    }
  }

  /** A certificate's secret and key come and go with it. */
  private withBacking(): Items[] {
    return this.kind === 'certificates' ? [this, this.of('secrets'), this.of('keys')] : [this]
  }

  private keyOf(name: string): string {
    return `${this.kind}/${name.toLowerCase()}`
  }
}
