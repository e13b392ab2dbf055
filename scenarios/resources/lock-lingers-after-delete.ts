import { type OperationPlan, providerIssue, type ResourceId, resourceManagerError } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

interface Params {
  seconds: number
}

const LOCK = 'microsoft.authorization/locks'

export const lockLingersAfterDelete = defineScenario<Params>({
  name: 'lock-lingers-after-delete',
  summary: 'A lock goes on barring deletes for a while after it has been removed.',
  symptom:
    'Destroy fails with ScopeLocked, "scope(s) are locked", although the same configuration removed the lock first.',
  wayOut: 'Destroy again. 4.74.0 waits about two minutes after it removes a lock.',
  types: ['*'],
  needs: [LOCK],
  basis: 'reported',
  evidence: [providerIssue(5025), providerIssue(17478)],
  seenOn: ['3.0.2'],
  actsOnDeletes: true,
  parameters: { seconds: { default: 30, description: 'How long the lock lingers' } },
  onOperation({ id, action }: OperationPlan, { cloud, params, remember }: ScenarioContext<Params>): void {
    if (id.typeKey === LOCK && action === 'remove' && id.parent)
      remember(id.parent.id, cloud.clock.now() + params.seconds * 1000)
  },
  onRequest({ cloud, request, fire, recall }: ScenarioContext<Params>): undefined {
    const { id } = request
    if (request.method !== 'DELETE' || id?.typeKey === LOCK) return
    let scope: ResourceId | undefined = id
    while (scope && (recall<number>(scope.id) ?? 0) <= cloud.clock.now()) scope = scope.parent
    if (!scope || !fire()) return
    const message = `The scope '${id?.id}' cannot perform delete operation because following scope(s) are locked: '${scope.id}'. Please remove the lock and try again.`
    throw resourceManagerError(409, 'ScopeLocked', message)
  },
})
