import type { Service } from '../../arm/door.ts'
import { credentialManager } from './access/credential-manager.ts'
import { notifications } from './access/notifications.ts'
import { products } from './access/products.ts'
import { signIn } from './access/sign-in.ts'
import { subscriptions } from './access/subscriptions.ts'
import { tenantAccess } from './access/tenant-access.ts'
import { usersAndGroups } from './access/users.ts'
import { apis } from './apis/api.ts'
import { apiDetails } from './apis/details.ts'
import { operations } from './apis/operations.ts'
import { releases } from './apis/revisions.ts'
import { versionSets } from './apis/version-sets.ts'
import { backends } from './backends.ts'
import { certificates } from './certificates.ts'
import { apiManagementConventions } from './conventions.ts'
import { entityRules } from './entity.ts'
import { keyVaultRules } from './key-vault.ts'
import { monitoring } from './monitoring.ts'
import { namedValues } from './named-values.ts'
import { policies } from './policies/policies.ts'
import { selfHostedGateways } from './self-hosted-gateways.ts'
import { services } from './service/service.ts'
import { deletedServices } from './service/soft-delete.ts'
import { tags } from './tags.ts'
import { usageRules } from './usage.ts'
import { validationRules } from './validation.ts'
import { workspaces } from './workspaces.ts'

export const apiManagementServices: readonly Service[] = [
  // These rules are shared by many types.
  { rules: [validationRules, entityRules, usageRules, keyVaultRules] },
  services,
  apiManagementConventions,
  deletedServices,
  apis,
  versionSets,
  apiDetails,
  operations,
  releases,
  policies,
  namedValues,
  backends,
  certificates,
  products,
  subscriptions,
  usersAndGroups,
  tenantAccess,
  signIn,
  credentialManager,
  notifications,
  tags,
  monitoring,
  workspaces,
  selfHostedGateways,
]
