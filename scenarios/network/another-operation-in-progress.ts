import { ArmError, type OperationPlan, providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters, operationUrl } from '../overlap.ts'
import { writeTarget } from '../requests.ts'
import { firstBusy, NETWORKS } from './busy.ts'

export const anotherOperationInProgress = defineScenario<OverlapParameters>({
  name: 'another-operation-in-progress',
  summary: "A virtual network takes one write at a time, and the provider's lock covers only one provider process.",
  symptom:
    'A random subnet or association fails with "Another operation on this or dependent resource is in progress".',
  wayOut: 'Write one network from one provider configuration and one run, or chain the writes with depends_on.',
  types: NETWORKS,
  basis: 'recorded',
  evidence: [
    'https://github.com/Azure/sap-automation/issues/1052',
    'https://github.com/microsoft/AzureTRE/issues/2222',
    providerIssue(3780),
  ],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,
  actsOnDeletes: true,
  onRequest({ cloud, request, fire }: ScenarioContext<OverlapParameters>): undefined {
    const busy = firstBusy(cloud, [writeTarget(request)?.id ?? ''])
    if (!busy || !fire()) return
    const url = operationUrl(cloud, request, busy.operation)
    const message = `Another operation on this or dependent resource is in progress. To retrieve status of the operation use uri: ${url}.`
    throw new ArmError(409, 'AnotherOperationInProgress', message)
  },
  onOperation(plan: OperationPlan, { params }: ScenarioContext<OverlapParameters>): void {
    if (plan.action) keepInProgress(plan, params.seconds)
  },
})
