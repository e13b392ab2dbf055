import { type Cloud, defineRules, providerIssue } from '../../arm/door.ts'
import { valueAt } from '../../common/json.ts'
import { readVaultSecret, type VaultSecret } from '../key-vault/look-up.ts'
import { serviceIdOf } from './scope.ts'
import { VALIDATION } from './validation.ts'

export interface KeyVaultSource {
  secretIdentifier?: string
  identityClientId?: string
  lastStatus?: { code: string; timeStampUtc: string }
}

export const keyVaultRules = defineRules(VALIDATION, ['namedValues', 'certificates'], {
  'apim-key-vault-secret-unreadable': {
    summary: 'A Key Vault secret does not exist, or the service has no managed identity to read it with.',
    evidence: [providerIssue(26078)],
    wayOut:
      'Give the service an identity block. For a user-assigned identity, also give its client ID with the secret.',
  },
})

/** Any user-assigned identity will do, since the client ID of one from outside the emulator cannot be known. */
function hasIdentity(service: unknown, clientId: string | undefined): boolean {
  if (!clientId) return valueAt(service, 'identity.principalId') !== undefined
  const assigned = Object.entries(valueAt(service, 'identity.userAssignedIdentities') ?? {})
  return assigned.length > 0
}

/** Why a service cannot read a secret or, if it can, the secret. One in a vault that the emulator lacks is assumed. */
export function fetchSecret(
  cloud: Cloud,
  service: unknown,
  { secretIdentifier = '', identityClientId }: KeyVaultSource,
): { problem?: string; secret?: VaultSecret } {
  if (!hasIdentity(service, identityClientId)) {
    return { problem: `The service has no managed identity with which to read ${secretIdentifier}.` }
  }
  const { vault, secret } = readVaultSecret(cloud, secretIdentifier)
  if (!vault) cloud.assume(secretIdentifier)
  if (secret?.isEnabled) return { secret }
  return vault ? { problem: `The secret ${secretIdentifier} was not found, or is disabled.` } : {}
}

/** Fetches the secret of an entity, and notes that in `source`. */
export function readKeyVaultSecret(cloud: Cloud, entityId: string, source: KeyVaultSource): VaultSecret | undefined {
  const { problem, secret } = fetchSecret(cloud, cloud.get(serviceIdOf(entityId)), source)
  if (problem)
    cloud.refuse(keyVaultRules['apim-key-vault-secret-unreadable'], problem, { field: 'keyVault', async: true })
  source.lastStatus = { code: 'Success', timeStampUtc: cloud.clock.isoNow() }
  return secret
}
