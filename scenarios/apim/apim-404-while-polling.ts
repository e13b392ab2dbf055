import { notFound, type OperationPlan, providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { importsDocument } from '../../server/services/apim/documents/import.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'

export const apim404WhilePolling = defineScenario({
  name: 'apim-404-while-polling',
  symptom: 'Creating an imported API or a Key Vault named value fails with 404, such as "NamedValue not found".',
  summary:
    'Azure accepts the write and creates nothing, and the provider polls the resource itself. A second try passes.',
  wayOut: "Apply again. For a named value, check that the service's identity may read the secret.",
  types: [`${SERVICE}/apis`, `${SERVICE}/namedValues`],
  basis: 'reported',
  evidence: [providerIssue(26078), providerIssue(26661), providerIssue(23322)],
  seenOn: ['4.74.0'],
  sweep: [],

  onOperation(plan: OperationPlan, { request, fire, recall, remember }: ScenarioContext): void {
    const isInBackground = importsDocument(request) || plan.resource?.properties.keyVault
    if (plan.action !== 'create' || !isInBackground || recall(plan.id.id) || !fire()) return
    plan.status = 202
    plan.polling = 'self'
    remember(plan.id.id, 'accepted')
  },

  onRequest({ cloud, request: { id, isRead }, fire, recall, remember }: ScenarioContext): undefined {
    if (!id || !isRead || recall(id.id) !== 'accepted') return
    remember(id.id, 'lost')
    cloud.remove(id.key)
    fire()
    throw notFound(cloud, id)
  },
})
