import type { OperationPlan } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { keepInProgress } from '../overlap.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  seconds: number
}

export const slowOperation = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'slow-operation',
  summary: "Each write stays unfinished for a while on the emulator's clock.",
  symptom:
    '"Still creating..."; with a short timeout, "context deadline exceeded" and a resource that is not in state.',
  wayOut: 'Raise the timeouts of the resource.',
  parameters: { seconds: { default: 5, description: 'How long a write takes' } },
  onOperation(plan: OperationPlan, { params, fire }: ScenarioContext<Params>): void {
    if (fire()) keepInProgress(plan, params.seconds)
  },
})
