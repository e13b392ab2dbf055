import { defineRules, vaultDocs } from '../../arm/door.ts'

export const VAULT = 'Microsoft.KeyVault/vaults'

export const keyVaultRules = defineRules({ basis: 'inferred' }, VAULT, {
  'vault-purge-protected': {
    summary: 'A vault with purge protection, or a secret, key or certificate in it, is purged.',
    status: 403,
    code: 'Forbidden',
    evidence: [vaultDocs('general/soft-delete-overview')],
    wayOut: 'Wait for the retention period to end, or recover it.',
  },
  'vault-item-soft-deleted': {
    summary: 'A deleted secret, key or certificate that has not been purged has this name.',
    status: 409,
    code: 'Conflict',
    evidence: [vaultDocs('general/soft-delete-overview')],
    wayOut: 'Recover or purge the deleted one.',
  },
  'vault-certificate-name-shared': {
    summary:
      "A certificate takes the name of a secret or key, or a certificate's own secret or key is written directly.",
    status: 409,
    code: 'Conflict',
    evidence: [vaultDocs('certificates/create-certificate')],
  },
  'vault-certificate-unreadable': {
    summary: 'An imported certificate cannot be read, has another password, or lacks its private key.',
    code: 'BadParameter',
  },
  'vault-certificate-validity-invalid': {
    summary: "A certificate's policy asks for a validity that is not 1 to 1,200 months.",
    code: 'BadParameter',
  },
  'vault-item-name-invalid': {
    summary: 'The name of a secret, key or certificate is not 1 to 127 letters, digits and hyphens.',
    code: 'BadParameter',
  },
  'vault-secret-disabled': {
    summary: 'A disabled secret is read.',
    status: 403,
    code: 'Forbidden',
  },
})
