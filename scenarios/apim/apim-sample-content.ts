import type { OperationPlan } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import { lazyData } from '../../server/package-files.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'
import { isRestore } from '../../server/services/apim/service/soft-delete.ts'
import { tierOf } from '../../server/services/apim/service/tiers.ts'

/** The `properties` of each entity, by its path below the service. */
const samples: () => Record<string, object> = lazyData('apim/samples.json')

export const apimSampleContent = defineScenario({
  name: 'apim-sample-content',
  symptom: 'A new API Management service already has an Echo API, and the products Starter and Unlimited.',
  summary: 'Azure puts sample content into each new service of the classic tiers. Its names and paths are then taken.',
  wayOut: 'azurerm 3.0 and later delete the samples while they create the service. With other clients, delete them.',
  types: [SERVICE],
  basis: 'recorded',
  evidence: [providerIssue(26438)],
  seenOn: ['4.74.0'],
  enabledByDefault: true,

  onOperation({ action, resource }: OperationPlan, { cloud, request, fire }: ScenarioContext): void {
    if (action !== 'create' || !resource || tierOf(resource).generation !== 'classic') return
    if (isRestore({ sent: request.json() }) || !fire()) return
    for (const [path, properties] of Object.entries(samples())) cloud.put(`${resource.id}/${path}`, { properties })
  },
})
