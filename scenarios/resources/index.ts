import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { failedCreateLeavesOrphan } from './failed-create-leaves-orphan.ts'
import { group404AfterCreate } from './group-404-after-create.ts'
import { lockLingersAfterDelete } from './lock-lingers-after-delete.ts'
import { namespaceNotRegistered } from './namespace-not-registered.ts'
import { policyAddsTags } from './policy-adds-tags.ts'
import { policyDeniesRequest } from './policy-denies-request.ts'
import { resource404AfterCreate } from './resource-404-after-create.ts'
import { staleListAfterDelete } from './stale-list-after-delete.ts'
import { subscriptionThrottled } from './subscription-throttled.ts'

export const resourcesScenarios: readonly Scenario[] = [
  failedCreateLeavesOrphan,
  group404AfterCreate,
  lockLingersAfterDelete,
  namespaceNotRegistered,
  policyAddsTags,
  policyDeniesRequest,
  resource404AfterCreate,
  staleListAfterDelete,
  subscriptionThrottled,
]
