import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { anotherOperationInProgress } from './another-operation-in-progress.ts'
import { canceledAndSuperseded } from './canceled-and-superseded.ts'
import { delegationActionsOverwritten } from './delegation-actions-overwritten.ts'
import { dynamicPublicIpLate } from './dynamic-public-ip-late.ts'
import { nicReserved } from './nic-reserved-180-seconds.ts'
import { policyAddsDnsZoneGroup } from './policy-adds-dns-zone-group.ts'
import { privateEndpointAsyncRetryable } from './private-endpoint-async-retryable.ts'
import { referencedResourceNotProvisioned } from './referenced-resource-not-provisioned.ts'
import { retryableError429 } from './retryable-error-429.ts'

export const networkScenarios: readonly Scenario[] = [
  delegationActionsOverwritten,
  dynamicPublicIpLate,
  policyAddsDnsZoneGroup,
  anotherOperationInProgress,
  referencedResourceNotProvisioned,
  retryableError429,
  privateEndpointAsyncRetryable,
  canceledAndSuperseded,
  nicReserved,
]
