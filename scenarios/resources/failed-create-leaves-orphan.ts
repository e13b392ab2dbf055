import { ArmError, type OperationPlan, providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

export const failedCreateLeavesOrphan = defineScenario({
  name: 'failed-create-leaves-orphan',
  summary: 'A create is accepted and then fails, and the resource stays in the state Failed.',
  symptom: 'The apply fails, and the next one says that the resource "already exists" and "needs to be imported".',
  wayOut: 'Import the resource and apply again, or delete it.',
  types: ['Microsoft.Network/applicationGateways', 'Microsoft.Network/connections'],
  basis: 'reported',
  evidence: [providerIssue(9717), providerIssue(29487), providerIssue(9130)],
  seenOn: ['4.74.0'],
  // No configuration with these types could survive it.
  sweep: [],
  onOperation(plan: OperationPlan, { fire }: ScenarioContext): void {
    if (plan.action === 'create' && plan.polling !== 'none' && fire())
      plan.error = new ArmError(400, 'InternalServerError', 'An error occurred.')
  },
})
