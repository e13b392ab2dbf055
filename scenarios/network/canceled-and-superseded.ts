import { ArmError, type OperationPlan } from '../../server/arm/door.ts'
import { stableGuid } from '../../server/common/digest.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters } from '../overlap.ts'
import { firstBusy, operationName } from './busy.ts'

const TYPES = ['loadBalancers', 'applicationGateways', 'virtualNetworks'].map((type) => `Microsoft.Network/${type}`)

export const canceledAndSuperseded = defineScenario<OverlapParameters>({
  name: 'canceled-and-superseded',
  summary: 'A second write of a resource arrives while the first is running, and wins.',
  symptom: 'The earlier resource fails with "Operation was canceled".',
  wayOut: 'Write one resource from one provider configuration and one run, or chain the writes with depends_on.',
  types: TYPES.flatMap((type) => [type, `${type}/*`]),
  basis: 'reported',
  evidence: [
    'https://github.com/aztfmod/terraform-azurerm-caf/issues/389',
    'https://github.com/Azure/azure-cli/issues/21156',
  ],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,
  onOperation(plan: OperationPlan, { cloud, params, fire }: ScenarioContext<OverlapParameters>): void {
    if (!plan.action || plan.action === 'remove') return
    keepInProgress(plan, params.seconds)
    const earlier = firstBusy(cloud, [plan.id.id])?.operation
    if (!earlier || earlier.action === 'remove' || !fire()) return
    const later = `${operationName({ resourceId: plan.id.id, action: plan.action })} (${stableGuid(earlier.id)})`
    const message = `Operation ${operationName(earlier)} (${earlier.id}) was canceled and superseded by operation ${later}.`
    const details = [{ code: 'CanceledAndSupersededDueToAnotherOperation', message }]
    cloud.operations.finish(earlier.id, new ArmError(409, 'Canceled', 'Operation was canceled.', { details }))
  },
})
