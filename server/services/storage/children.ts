// An account's services and what they hold. Resource Manager and the data plane show the same containers and shares.

import type { RegisteredBehaviour, Removal, ResourceId, Service, Write } from '../../arm/door.ts'
import { ArmError, defineRules, defineType, providerDocs, providerFile, topLevelOf } from '../../arm/door.ts'
import { cloneJson, fillDefaults, isObject, type JsonObject, valueAt } from '../../common/json.ts'
import { ACCOUNT } from './accounts.ts'
import { storedFiles } from './files.ts'

const CONTAINER = `${ACCOUNT}/blobServices/containers`
const SHARE = `${ACCOUNT}/fileServices/shares`
const QUEUE = `${ACCOUNT}/queueServices/queues`
const TABLE = `${ACCOUNT}/tableServices/tables`
const DNS_NAME = /^(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*$/
const NO_CORS = { cors: { corsRules: [] } }

const rules = defineRules({ basis: 'inferred' }, CONTAINER, {
  'storage-item-name-invalid': {
    summary: 'The name of a container, share, queue or table breaks its naming rule.',
    types: `${ACCOUNT}/*`,
    cases: [
      { on: CONTAINER, when: { name: { not: /^\$(web|root|logs)$/ } }, needs: { name: DNS_NAME } },
      { on: [SHARE, QUEUE], needs: { name: DNS_NAME } },
      { on: TABLE, needs: { name: /^[a-z][a-z0-9]{2,62}$/i } },
    ],
    code: 'InvalidResourceName',
    message: 'The specified resource name contains invalid characters.',
    evidence: [providerFile('internal/services/storage/validate/storage_queue_name.go')],
  },
  'storage-public-access-not-permitted': {
    summary: 'A container is made public in an account that does not allow it.',
    on: [CONTAINER, SHARE, QUEUE, TABLE],
    when: becomesPublic,
    needs: ({ cloud, id }: Write): unknown => cloud.get(topLevelOf(id).key)?.properties.allowBlobPublicAccess,
    status: 409,
    code: 'PublicAccessNotPermitted',
    message: 'Public access is not permitted on this storage account.',
    evidence: [providerDocs('storage_account')],
    wayOut: 'Set allow_nested_items_to_be_public on the account.',
  },
})

function becomesPublic({ resource, previous }: Write): boolean {
  const { publicAccess = 'None' } = resource.properties
  return publicAccess !== 'None' && publicAccess !== previous?.properties.publicAccess
}

/** Settings that a write leaves out keep their value. */
function keepSettings({ resource, previous }: Write, defaults: JsonObject): void {
  resource.properties = { ...cloneJson(previous?.properties), ...resource.properties }
  fillDefaults(resource.properties, defaults)
}

function service(segment: string, defaults: JsonObject, tidy?: (write: Write) => void): RegisteredBehaviour {
  return defineType({
    type: `${ACCOUNT}/${segment}`,
    conventions: {
      childNotFound: (): ArmError =>
        new ArmError(400, 'FeatureNotSupportedForAccount', `${segment} is not supported for the account.`),
    },
    shape(write: Write): void {
      keepSettings(write, defaults)
      tidy?.(write)
    },
  })
}

function holder(type: string, noun: string, defaults: JsonObject): RegisteredBehaviour {
  return defineType({
    type,
    conventions: {
      childNotFound: (id: ResourceId): ArmError =>
        new ArmError(404, `${noun}NotFound`, `The specified ${noun.toLowerCase()} ${id.name} does not exist.`),
    },
    shape: (write: Write): void => keepSettings(write, defaults),
    afterRemove: ({ cloud, id }: Removal): void => storedFiles.clear(cloud, id.key),
  })
}

/** An empty text unsets an SMB setting. */
function dropEmptySmbSettings({ resource }: Write): void {
  const smb = valueAt(resource, 'properties.protocolSettings.smb')
  if (isObject(smb)) for (const [name, value] of Object.entries(smb)) if (value === '') delete smb[name]
}

export const storageChildren: Service = {
  rules: [rules],
  types: [
    service('blobServices', { ...NO_CORS, deleteRetentionPolicy: { allowPermanentDelete: false, enabled: false } }),
    service('fileServices', { ...NO_CORS, protocolSettings: { smb: {} } }, dropEmptySmbSettings),
    service('queueServices', NO_CORS),
    service('tableServices', NO_CORS),
    holder(CONTAINER, 'Container', {
      publicAccess: 'None',
      defaultEncryptionScope: '$account-encryption-key',
      denyEncryptionScopeOverride: false,
      leaseStatus: 'Unlocked',
      leaseState: 'Available',
      hasImmutabilityPolicy: false,
      hasLegalHold: false,
    }),
    holder(SHARE, 'Share', { shareQuota: 5120, accessTier: 'TransactionOptimized', enabledProtocols: 'SMB' }),
    holder(QUEUE, 'Queue', {}),
    holder(TABLE, 'Table', {}),
  ],
}
