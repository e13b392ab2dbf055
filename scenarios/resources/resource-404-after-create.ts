import { notFound, type OperationPlan, providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { readTarget } from '../requests.ts'
import { countDown } from './countdown.ts'

interface Params {
  reads: number
}

export const resource404AfterCreate = defineScenario<Params>({
  name: 'resource-404-after-create',
  summary: 'A read straight after a successful create finds nothing.',
  symptom: '"Provider produced inconsistent result after apply": the root object "was present, but now absent".',
  wayOut: 'Import the resource, which does exist.',
  types: [
    'Microsoft.Network/privateDnsZones/virtualNetworkLinks',
    'Microsoft.Network/trafficManagerProfiles',
    'Microsoft.Network/expressRouteCircuits',
    'Microsoft.Network/privateLinkServices',
    'Microsoft.Web/serverfarms',
  ],
  basis: 'reported',
  evidence: [providerIssue(14858), providerIssue(20464), providerIssue(15300)],
  seenOn: ['4.74.0'],
  parameters: { reads: { default: 1, isWhole: true, description: 'How many reads miss each new resource' } },
  onOperation({ id, action }: OperationPlan, { params, remember }: ScenarioContext<Params>): void {
    if (action === 'create') remember(id.id, params.reads)
  },
  onRequest(context: ScenarioContext<Params>): undefined {
    const id = readTarget(context.request)
    if (id && countDown(context, id.id)) throw notFound(context.cloud, id)
  },
})
