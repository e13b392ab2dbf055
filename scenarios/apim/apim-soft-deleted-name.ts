import { ArmError, providerIssue, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'
import { deletedServiceNamed, isRestore } from '../../server/services/apim/service/soft-delete.ts'

export const apimSoftDeletedName = defineScenario({
  name: 'apim-soft-deleted-name',
  symptom: 'Creating an API Management service fails with ServiceAlreadyExistsInSoftDeletedState.',
  summary: 'A deleted service keeps its name for 48 hours, until it is restored or purged.',
  wayOut: 'Leave purge_soft_delete_on_destroy and recover_soft_deleted on, or purge the deleted service.',
  types: [SERVICE],
  basis: 'reported',
  evidence: [providerIssue(11580), providerIssue(11061)],
  seenOn: ['4.74.0'],
  enabledByDefault: true,

  onWrite(write: Write, { cloud, fire }: ScenarioContext): void {
    const { name } = write.id
    if (write.previous || isRestore(write) || !deletedServiceNamed(cloud, name) || !fire()) return
    throw new ArmError(
      409,
      'ServiceAlreadyExistsInSoftDeletedState',
      `Api service ${name} was soft-deleted. In order to create the new service with the same name, you have to either undelete the service or purge it.`,
    )
  },
})
