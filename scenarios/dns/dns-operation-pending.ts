import { ArmError, type OperationPlan } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters, writeInProgress } from '../overlap.ts'

export const dnsOperationPending = defineScenario<OverlapParameters>({
  name: 'dns-operation-pending',
  symptom: 'Writing a DNS record fails with 409 Conflict, "Another operation is pending for requested object".',
  summary: 'Azure DNS refuses a write to a record set while an earlier write to it is still queued.',
  wayOut: 'Let one resource or one client own each record set, and retry.',
  types: ['Microsoft.Network/dnsZones/*'],
  basis: 'reported',
  evidence: ['https://github.com/DNSControl/dnscontrol/issues/4363'],
  parameters: OVERLAP_PARAMETERS,
  onOperation(plan: OperationPlan, { cloud, params, fire }: ScenarioContext<OverlapParameters>): void {
    if (writeInProgress(cloud, plan.id.id) && fire()) {
      const message = `Another operation is pending for requested object. ${plan.id.id} already has an operation queued.`
      throw new ArmError(409, 'Conflict', message)
    }
    keepInProgress(plan, params.seconds)
  },
})
