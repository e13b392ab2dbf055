import type { OperationPlan } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { importsDocument } from '../../server/services/apim/documents/import.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'

export const apimImportOutage = defineScenario<{ seconds: number }>({
  name: 'apim-import-outage',
  symptom:
    'An API answers 500 for about 30 seconds each time its OpenAPI document changes, while Terraform reports success.',
  summary:
    "An import without a serviceUrl takes the document's. Providers before 3.74.0 restore it in a second write, and wait 30 seconds before that when the import is slow.",
  wayOut:
    'Use azurerm 3.74.0 or later with service_url set, or put the real back end into the servers of the document.',
  types: [`${SERVICE}/apis`, `${SERVICE}/workspaces/apis`],
  basis: 'reported',
  evidence: [providerIssue(22973)],
  seenOn: ['3.62.1'],
  parameters: { seconds: { default: 1, description: "How long each import lasts, on the emulator's clock" } },

  onOperation(plan: OperationPlan, { request, params, fire }: ScenarioContext<{ seconds: number }>): void {
    if (!importsDocument(request) || !fire()) return
    plan.status = 202
    plan.polling = 'self'
    plan.sendsRetryAfter = false
    plan.durationMs = params.seconds * 1000
  },
})
