import { ArmError, type Cloud, type OperationPlan, same } from '../../server/arm/door.ts'
import { valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { connectionsOf, ENDPOINT } from '../../server/services/network/core/private-link/connections.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters } from '../overlap.ts'
import { firstBusy, NETWORKS } from './busy.ts'

function targetOf(cloud: Cloud, endpointId = ''): string | undefined {
  return connectionsOf(cloud, endpointId)[0]?.properties.privateLinkServiceId
}

function errorFor(cloud: Cloud, { id, resource }: OperationPlan): ArmError | undefined {
  const targetId = targetOf(cloud, id.key) ?? ''
  const isTargetBusy =
    firstBusy(cloud, [targetId]) ??
    cloud.operations.unfinished().some((other) => !other.error && same(targetOf(cloud, other.resourceId), targetId))
  if (isTargetBusy && /\/storageAccounts\//i.test(targetId)) {
    const message = 'An operation is currently performing on this storage account that requires exclusive access.'
    return new ArmError(409, 'StorageAccountOperationInProgress', message)
  }
  const isBusy = isTargetBusy || firstBusy(cloud, [String(valueAt(resource, 'properties.subnet.id'))])
  return isBusy ? new ArmError(429, 'RetryableError', 'A retryable error occurred.') : undefined
}

export const privateEndpointAsyncRetryable = defineScenario<OverlapParameters>({
  name: 'private-endpoint-async-retryable',
  summary: 'A private endpoint is accepted and then fails, because its network or its target is being changed.',
  symptom: 'Creating a private endpoint fails while polling, with RetryableError or StorageAccountOperationInProgress.',
  wayOut: 'Use a provider that sends the create again, as 4.74.0 does, or chain the endpoints with depends_on.',
  types: [ENDPOINT, ...NETWORKS],
  needs: [ENDPOINT],
  basis: 'reported',
  evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/pull/28112'],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,
  onOperation(plan: OperationPlan, { cloud, params, fire }: ScenarioContext<OverlapParameters>): void {
    if (plan.action !== 'create' && plan.action !== 'update') return
    const error = same(plan.id.type, ENDPOINT) ? errorFor(cloud, plan) : undefined
    if (error && fire()) plan.error = error
    else keepInProgress(plan, params.seconds)
  },
})
