import { type OperationPlan, same } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { ENVIRONMENT, PLAN } from '../../server/services/web/conventions.ts'

export const slowAse = defineScenario<{ seconds: number }>({
  name: 'slow-ase',
  symptom:
    'An App Service Environment, or a plan in it, fails with "context deadline exceeded", and then exists but is not in state.',
  summary: 'Azure needs 30 to 60 minutes for a plan in an environment, which can outlast the create timeout.',
  wayOut: 'Raise the create timeout, and import what the failed apply left behind.',
  types: [ENVIRONMENT, PLAN],
  basis: 'reported',
  evidence: ['https://github.com/hashicorp/terraform/issues/17477'],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 20, description: "How long each creation lasts, on the emulator's clock" } },

  onOperation(plan: OperationPlan, { params, fire }: ScenarioContext<{ seconds: number }>): void {
    const isIsolated = same(plan.id.type, ENVIRONMENT) || plan.resource?.properties.hostingEnvironmentProfile
    if (plan.action !== 'create' || !isIsolated || !fire()) return
    plan.status = 202
    plan.polling = 'both'
    plan.durationMs = params.seconds * 1000
  },
})
