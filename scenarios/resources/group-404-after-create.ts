import { groupNotFound, type OperationPlan, providerIssue, RESOURCE_GROUP } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { countDown } from './countdown.ts'

interface Params {
  requests: number
  affects: string
}

export const group404AfterCreate = defineScenario<Params>({
  name: 'group-404-after-create',
  summary: 'A request reaches a region to which the new resource group has not been replicated yet.',
  symptom: 'ResourceGroupNotFound, "could not be found", for a group that was just created. A rerun passes.',
  wayOut: 'Use a provider that waits for the group, as 4.74.0 does, or apply again.',
  types: ['*'],
  basis: 'reported',
  evidence: [providerIssue(18268), providerIssue(49)],
  seenOn: ['3.0.2', '4.74.0'],
  parameters: {
    requests: { default: 1, isWhole: true, description: 'How many requests miss each new group' },
    affects: {
      default: 'all',
      choices: ['all', 'resources'],
      description: 'Whether the group itself is missed too, or only by requests for what is in it',
    },
  },
  onOperation({ id, action }: OperationPlan, { params, remember }: ScenarioContext<Params>): void {
    if (id.type === RESOURCE_GROUP && action === 'create') remember(id.id, params.requests)
  },
  onRequest(context: ScenarioContext<Params>): undefined {
    const { id } = context.request
    const isSpared = context.params.affects === 'resources' && id === id?.group
    if (id?.group && !isSpared && countDown(context, id.group.id)) throw groupNotFound(id.group.name)
  },
})
