import { ArmError, type OperationPlan } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { importsDocument } from '../../server/services/apim/documents/import.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'

export const apimApiStillLocked = defineScenario<{ seconds: number }>({
  name: 'apim-api-still-locked',
  symptom: 'Writing an API fails with 409 PessimisticConcurrencyConflict, "Operation on the API is in progress".',
  summary: 'An import holds its lock on the API for a moment after it has reported success.',
  wayOut: 'Wait between the import and the next write. The provider sends both at once, so import what it left behind.',
  types: [`${SERVICE}/apis`, `${SERVICE}/workspaces/apis`],
  basis: 'reported',
  evidence: ['https://github.com/Azure/apiops/issues/379', 'https://github.com/Azure/apiops-cli/issues/252'],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 2, description: 'How long the lock outlasts the import' } },
  sweep: [],

  onOperation(plan: OperationPlan, context: ScenarioContext<{ seconds: number }>): void {
    const { cloud, request, params, fire, recall, remember } = context
    if (cloud.clock.now() < (recall<number>(plan.id.id) ?? 0) && fire()) {
      throw new ArmError(409, 'PessimisticConcurrencyConflict', 'Operation on the API is in progress')
    }
    if (importsDocument(request)) remember(plan.id.id, cloud.clock.now() + plan.durationMs + params.seconds * 1000)
  },
})
