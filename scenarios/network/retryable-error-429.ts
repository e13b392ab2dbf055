import type { ArmRequest, Cloud, OperationPlan, ResourceId } from '../../server/arm/door.ts'
import { ArmError, providerIssue, topLevelOf } from '../../server/arm/door.ts'
import type { JsonObject } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters } from '../overlap.ts'
import { writeTarget } from '../requests.ts'
import { firstBusy, idsNamedIn, NETWORKS, notProvisionedMessage, operationName } from './busy.ts'

const OTHER_TYPES = ['networkInterfaces', 'privateEndpoints', 'routeTables', 'routeTables/routes']

function causeOf(cloud: Cloud, request: ArmRequest, id: ResourceId): JsonObject | undefined {
  const own = firstBusy(cloud, [id.id])?.operation
  if (own) {
    const message = `Operation ${operationName(own)} (${own.id}) is updating resource ${topLevelOf(id).id}. The call can be retried in 1 seconds.`
    return { code: 'RetryableErrorDueToAnotherOperation', message }
  }
  const busy = request.method === 'PUT' ? firstBusy(cloud, idsNamedIn(request.json())) : undefined
  return busy && { code: 'ReferencedResourceNotProvisioned', message: notProvisionedMessage(id.id, busy) }
}

export const retryableError429 = defineScenario<OverlapParameters>({
  name: 'retryable-error-429',
  summary: 'A write depends on something that is still Updating. The 429 is no rate limit.',
  symptom: 'An apply is slow, and its log shows 429 with "A retryable error occurred."',
  wayOut: 'The provider retries by itself. Other clients must retry a 429.',
  types: [...NETWORKS, ...OTHER_TYPES.map((type) => `Microsoft.Network/${type}`)],
  basis: 'recorded',
  evidence: [providerIssue(21293), 'https://github.com/pulumi/pulumi-azure-native/issues/4509'],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,
  onRequest({ cloud, request, fire }: ScenarioContext<OverlapParameters>): undefined {
    const id = writeTarget(request)
    const cause = id && causeOf(cloud, request, id)
    if (!cause || !fire()) return
    throw new ArmError(429, 'RetryableError', 'A retryable error occurred.', {
      details: [cause],
      headers: { 'retry-after': '1' },
    })
  },
  onOperation(plan: OperationPlan, { params }: ScenarioContext<OverlapParameters>): void {
    if (plan.action) keepInProgress(plan, params.seconds)
  },
})
