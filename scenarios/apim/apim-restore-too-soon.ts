import { ArmError, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'
import { deletedServiceNamed, isRestore } from '../../server/services/apim/service/soft-delete.ts'

export const apimRestoreTooSoon = defineScenario<{ seconds: number }>({
  name: 'apim-restore-too-soon',
  symptom: 'Recovering a soft-deleted API Management service fails with 400, or takes a minute longer than it should.',
  summary: 'For about a minute after the delete, Azure refuses to restore the service. No source shows the code.',
  wayOut: 'Wait and try again. azurerm 4.74.0 does that by itself.',
  types: [SERVICE],
  basis: 'reported',
  evidence: ['https://github.com/Azure/azure-rest-api-specs/issues/25262'],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 60, description: 'How long after the delete a restore is refused' } },
  sweep: [],

  onWrite(write: Write, { cloud, params, fire }: ScenarioContext<{ seconds: number }>): void {
    const deleted = isRestore(write) ? deletedServiceNamed(cloud, write.id.name) : undefined
    const readyAt = deleted ? Date.parse(deleted.properties.deletionDate) + params.seconds * 1000 : 0
    if (cloud.clock.now() >= readyAt || !fire()) return
    throw new ArmError(400, 'ValidationError', `Api service ${write.id.name} cannot be restored yet.`)
  },
})
