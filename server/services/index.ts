import type { Service } from '../arm/door.ts'
import { apiManagementServices } from './apim/index.ts'
import { locks } from './authorization/locks.ts'
import { roleAssignments } from './authorization/role-assignments.ts'
import { roleDefinitions } from './authorization/role-definitions.ts'
import { redis } from './cache/redis.ts'
import { cdnServices } from './cdn/index.ts'
import { disks } from './compute/disks.ts'
import { machines } from './compute/machines.ts'
import { scaleSets } from './compute/scale-sets.ts'
import { registries } from './container-registry/registries.ts'
import { eventHubs } from './event-hub/namespaces.ts'
import { components } from './insights/components.ts'
import { diagnosticSettings } from './insights/diagnostic-settings.ts'
import { vaultDataPlane } from './key-vault/data-plane.ts'
import { deletedVaults } from './key-vault/deleted-vaults.ts'
import { vaults } from './key-vault/vaults.ts'
import { identities } from './managed-identity/identities.ts'
import { managementGroups } from './management/management-groups.ts'
import { networkServices } from './network/index.ts'
import { workspaces } from './operational-insights/workspaces.ts'
import { postgresql } from './postgresql/flexible-servers.ts'
import { relay } from './relay/namespaces.ts'
import { resourceServices } from './resources/index.ts'
import { serviceBus } from './service-bus/namespaces.ts'
import { neighbourConventions } from './shared/conventions.ts'
import { sql } from './sql/servers.ts'
import { storageAccounts } from './storage/accounts.ts'
import { storageChildren } from './storage/children.ts'
import { storageDataPlane } from './storage/data-plane.ts'
import { webServices } from './web/index.ts'

export const builtInServices: readonly Service[] = [
  ...resourceServices,
  neighbourConventions,
  identities,
  storageAccounts,
  storageChildren,
  storageDataPlane,
  vaults,
  deletedVaults,
  vaultDataPlane,
  workspaces,
  components,
  diagnosticSettings,
  relay,
  eventHubs,
  serviceBus,
  redis,
  registries,
  sql,
  postgresql,
  locks,
  roleDefinitions,
  roleAssignments,
  managementGroups,
  disks,
  machines,
  scaleSets,
  ...networkServices,
  ...cdnServices,
  ...webServices,
  ...apiManagementServices,
]
