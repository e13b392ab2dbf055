import { providerDocs, providerFile } from '../../arm/rules/evidence.ts'
import { defineRules } from '../../arm/rules/rule.ts'

export const ACCOUNT = 'Microsoft.Storage/storageAccounts'

const ACCOUNT_ERRORS =
  'https://learn.microsoft.com/en-us/azure/azure-resource-manager/troubleshooting/error-storage-account-name'
const STORAGE = { basis: 'reported', evidence: [] } as const

export const storageRules = defineRules(STORAGE, ACCOUNT, {
  'storage-account-name-invalid': {
    summary: 'A storage account name is not 3 to 24 lower-case letters and digits.',
    status: 400,
    code: 'AccountNameInvalid',
    evidence: [ACCOUNT_ERRORS],
  },
  'storage-account-name-taken': {
    summary: 'Another subscription has a storage account of this name.',
    status: 409,
    code: 'StorageAccountAlreadyTaken',
    evidence: [ACCOUNT_ERRORS],
  },
  'storage-account-in-another-group': {
    summary: 'Another resource group of the subscription has a storage account of this name.',
    status: 409,
    code: 'StorageAccountInAnotherResourceGroup',
    evidence: [ACCOUNT_ERRORS],
  },
  'storage-account-sku-invalid': {
    summary: 'A storage account has no SKU, or one that does not exist, such as Premium_GRS.',
    status: 400,
    code: 'InvalidValuesForRequestParameters',
    basis: 'inferred',
  },
  'storage-subnet-without-endpoint': {
    summary: "A storage account's firewall admits a subnet that lacks the Microsoft.Storage service endpoint.",
    status: 400,
    code: 'NetworkAclsValidationFailure',
    basis: 'inferred',
    wayOut: 'Add Microsoft.Storage to the service_endpoints of the subnet.',
  },
  'storage-item-name-invalid': {
    summary: 'The name of a container, share, queue or table breaks its naming rule.',
    types: `${ACCOUNT}/*`,
    status: 400,
    code: 'InvalidResourceName',
    basis: 'inferred',
    evidence: [providerFile('internal/services/storage/validate/storage_queue_name.go')],
  },
  'storage-public-access-not-permitted': {
    summary: 'A container is made public in an account that does not allow it.',
    types: `${ACCOUNT}/blobServices/containers`,
    status: 409,
    code: 'PublicAccessNotPermitted',
    basis: 'inferred',
    evidence: [providerDocs('storage_account')],
    wayOut: 'Set allow_nested_items_to_be_public on the account.',
  },
  'storage-shared-key-not-permitted': {
    summary: 'A request is signed with the key of an account that does not allow shared keys.',
    status: 403,
    code: 'KeyBasedAuthenticationNotPermitted',
    basis: 'reported',
    evidence: [
      'https://github.com/Azure/ARO-RP/blob/668755cf59fa3d04e678ef9400be0af6ba0b7e7c/pkg/hive/failure/reasons_test.go',
    ],
    wayOut: 'Set storage_use_azuread in the provider block.',
  },
})
