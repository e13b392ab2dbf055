import { ArmError, type OperationPlan } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  code: string
  message: string
}

export const failedOperation = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'failed-operation',
  summary: 'A long-running operation is accepted and then fails, which leaves its resource in the state Failed.',
  symptom: '"polling after CreateOrUpdate: polling failed".',
  wayOut: 'Import or delete a resource whose creation failed, and apply again.',
  parameters: {
    code: { default: 'InternalServerError', description: 'The error code' },
    message: { default: 'An error occurred.', description: 'The error message' },
  },
  onOperation(plan: OperationPlan, { params, fire }: ScenarioContext<Params>): void {
    if (plan.polling !== 'none' && fire()) plan.error = new ArmError(400, params.code, params.message)
  },
})
