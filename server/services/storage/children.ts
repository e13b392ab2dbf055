// An account's services and what they hold. Resource Manager and the data plane show the same containers and shares.

import { ArmError } from '../../arm/errors.ts'
import { type ResourceId, topLevelOf } from '../../arm/ids.ts'
import {
  defineType,
  extendType,
  type RegisteredBehaviour,
  type Removal,
  type Service,
  type Write,
} from '../../arm/service.ts'
import { cloneJson, fillDefaults, isObject, type JsonObject, valueAt } from '../../common/json.ts'
import type { AccountProperties } from './accounts.ts'
import { storedFiles } from './files.ts'
import { ACCOUNT, storageRules } from './rules.ts'

const DNS_NAME = /^(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*$/
const NO_CORS = { cors: { corsRules: [] } }

/** Settings that a write leaves out keep their value. */
function keepSettings({ resource, previous }: Write, defaults: JsonObject): void {
  resource.properties = { ...cloneJson(previous?.properties), ...resource.properties }
  fillDefaults(resource.properties, defaults)
}

function service(segment: string, defaults: JsonObject): RegisteredBehaviour {
  return defineType({
    type: `${ACCOUNT}/${segment}`,
    conventions: {
      childNotFound: (): ArmError =>
        new ArmError(400, 'FeatureNotSupportedForAccount', `${segment} is not supported for the account.`),
    },
    shape: (write: Write): void => keepSettings(write, defaults),
  })
}

function holder(
  path: string,
  noun: string,
  isValidName: (name: string) => boolean,
  defaults: JsonObject,
): RegisteredBehaviour {
  return defineType({
    type: `${ACCOUNT}/${path}`,
    conventions: {
      childNotFound: (id: ResourceId): ArmError =>
        new ArmError(404, `${noun}NotFound`, `The specified ${noun.toLowerCase()} ${id.name} does not exist.`),
    },
    shape: (write: Write): void => keepSettings(write, defaults),
    check({ cloud, id, resource, previous }: Write): void {
      if (!isValidName(id.name))
        cloud.refuse(
          storageRules['storage-item-name-invalid'],
          'The specified resource name contains invalid characters.',
        )
      const { publicAccess = 'None' } = resource.properties
      if (publicAccess === 'None' || publicAccess === previous?.properties.publicAccess) return
      if (cloud.get<AccountProperties>(topLevelOf(id).key)?.properties.allowBlobPublicAccess) return
      cloud.refuse(
        storageRules['storage-public-access-not-permitted'],
        'Public access is not permitted on this storage account.',
      )
    },
    afterRemove: ({ cloud, id }: Removal): void => storedFiles.clear(cloud, id.key),
  })
}

/** An empty text unsets an SMB setting. */
function dropEmptySmbSettings({ resource }: Write): void {
  const smb = valueAt(resource, 'properties.protocolSettings.smb')
  if (isObject(smb)) for (const [name, value] of Object.entries(smb)) if (value === '') delete smb[name]
}

export const storageChildren: Service = {
  types: [
    service('blobServices', { ...NO_CORS, deleteRetentionPolicy: { allowPermanentDelete: false, enabled: false } }),
    service('fileServices', { ...NO_CORS, protocolSettings: { smb: {} } }),
    extendType({ type: `${ACCOUNT}/fileServices`, shape: dropEmptySmbSettings }),
    service('queueServices', NO_CORS),
    service('tableServices', NO_CORS),
    holder('blobServices/containers', 'Container', (name) => DNS_NAME.test(name) || /^\$(web|root|logs)$/.test(name), {
      publicAccess: 'None',
      defaultEncryptionScope: '$account-encryption-key',
      denyEncryptionScopeOverride: false,
      leaseStatus: 'Unlocked',
      leaseState: 'Available',
      hasImmutabilityPolicy: false,
      hasLegalHold: false,
    }),
    holder('fileServices/shares', 'Share', (name) => DNS_NAME.test(name), {
      shareQuota: 5120,
      accessTier: 'TransactionOptimized',
      enabledProtocols: 'SMB',
    }),
    holder('queueServices/queues', 'Queue', (name) => DNS_NAME.test(name), {}),
    holder('tableServices/tables', 'Table', (name) => /^[a-z][a-z0-9]{2,62}$/i.test(name), {}),
  ],
}
