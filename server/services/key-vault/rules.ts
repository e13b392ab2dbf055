import { providerDocs, vaultDocs } from '../../arm/rules/evidence.ts'
import { defineRules } from '../../arm/rules/rule.ts'

export const VAULT = 'Microsoft.KeyVault/vaults'

const KEY_VAULT = { basis: 'inferred', evidence: [] } as const

export const keyVaultRules = defineRules(KEY_VAULT, VAULT, {
  'vault-name-invalid': {
    summary: 'A vault name is not 3 to 24 letters, digits and single hyphens, beginning with a letter.',
    status: 400,
    code: 'VaultNameNotValid',
    basis: 'reported',
    evidence: [vaultDocs('general/common-error-codes')],
  },
  'vault-name-taken': {
    summary: 'Another vault, in any subscription, has this name.',
    status: 409,
    code: 'VaultAlreadyExists',
    basis: 'reported',
    evidence: [vaultDocs('general/common-error-codes')],
  },
  'vault-name-soft-deleted': {
    summary: 'A deleted vault that has not been purged has this name.',
    status: 409,
    code: 'ConflictError',
    basis: 'inferred',
    evidence: [vaultDocs('general/soft-delete-overview')],
    wayOut: 'Recover the deleted vault in its own group and region, purge it, or choose another name.',
  },
  'vault-retention-fixed': {
    summary: "A vault's purge protection is turned off, or its retention period is changed.",
    status: 400,
    code: 'BadRequest',
    evidence: [vaultDocs('general/soft-delete-overview'), providerDocs('key_vault')],
  },
  'vault-subnet-without-endpoint': {
    summary: "A vault's firewall admits a subnet that lacks the Microsoft.KeyVault service endpoint.",
    status: 400,
    code: 'VirtualNetworkNotValid',
    basis: 'inferred',
    wayOut: 'Add Microsoft.KeyVault to the service_endpoints of the subnet.',
  },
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
    status: 400,
    code: 'BadParameter',
  },
})
