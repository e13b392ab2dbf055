import { type OperationPlan, type ResourceId, same, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { NAME_TAKEN } from '../../server/services/web/apps/rules.ts'
import { PLAN, SITE } from '../../server/services/web/conventions.ts'
import { webError } from '../../server/services/web/errors.ts'

type Context = ScenarioContext<{ seconds: number }>

const PLAN_TAKEN = { template: 'Server farm with name {0} already exists for subscription {1}.' }

/** The name is held for the whole subscription, and outlives the resource group. */
function nameKey({ subscription, type, name }: ResourceId): string {
  return `/subscriptions/${subscription}/providers/${type}/${name}`
}

export const nameTakenAfterDelete = defineScenario<{ seconds: number }>({
  name: 'name-taken-after-delete',
  symptom: 'Replacing a plan or an app fails because one with its name "already exists", although it was just deleted.',
  summary:
    'Azure still holds the name for a while after the delete. The reports are few, and the cause is unconfirmed.',
  wayOut: 'Wait and apply again, or give the replacement another name.',
  types: [PLAN, SITE],
  basis: 'reported',
  evidence: [
    'https://github.com/microsoft/vscode-azureappservice/issues/1965',
    'https://github.com/Azure/azure-sdk-for-node/issues/401',
  ],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 30, description: 'How long a deleted name stays taken' } },
  sweep: [{ params: { seconds: 5 } }],

  onOperation({ id, action }: OperationPlan, { cloud, remember }: Context): void {
    if (action === 'remove') remember(nameKey(id), cloud.clock.now())
  },

  onWrite({ cloud, id, previous }: Write, { params, recall, fire }: Context): void {
    const deletedAt = recall<number>(nameKey(id))
    if (previous || deletedAt === undefined || cloud.clock.now() >= deletedAt + params.seconds * 1000 || !fire()) return
    throw webError(409, 'Conflict', same(id.type, PLAN) ? PLAN_TAKEN : NAME_TAKEN, id.name, id.subscription)
  },
})
