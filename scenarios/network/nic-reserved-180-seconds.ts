import { ArmError, type OperationPlan, same } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { INTERFACE } from '../../server/services/network/core/interface-rules.ts'
import { idsNamedIn } from './busy.ts'

interface Params {
  seconds: number
}

const MACHINE = 'Microsoft.Compute/virtualMachines'

export const nicReserved = defineScenario<Params>({
  name: 'nic-reserved-180-seconds',
  summary: 'A network interface stays reserved for its virtual machine for a while after that machine has gone.',
  symptom: 'Destroy fails with NicReservedForAnotherVm: "reserved for another Virtual Machine for 180 seconds".',
  wayOut: 'Destroy again after three minutes, or put a time_sleep with a destroy_duration between the two.',
  types: [INTERFACE, MACHINE],
  basis: 'reported',
  evidence: [
    'https://github.com/gardenlinux/gardenlinux/issues/4133',
    'https://github.com/Azure/karpenter-provider-azure/issues/92',
  ],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 180, description: 'How long the reservation lasts' } },
  sweep: [],
  actsOnDeletes: true,
  onOperation({ id, action, resource }: OperationPlan, { cloud, params, remember }: ScenarioContext<Params>): void {
    if (action !== 'remove' || !resource || !same(id.type, MACHINE)) return
    for (const usedId of idsNamedIn(resource).filter((named) => same(cloud.get(named)?.type, INTERFACE))) {
      remember(usedId, { machine: resource.id, until: cloud.clock.now() + params.seconds * 1000 })
    }
  },
  onRequest({ cloud, request: { method, id }, recall, fire }: ScenarioContext<Params>): undefined {
    if (method !== 'DELETE' || !id || !cloud.get(id.key)) return
    const reservation = recall<{ machine: string; until: number }>(id.key)
    if (!reservation || reservation.until <= cloud.clock.now() || !fire()) return
    const message = `Nic(s) in request is reserved for another Virtual Machine for 180 seconds. Please provide another nic(s) or retry after 180 seconds. Reserved VM: ${reservation.machine}`
    throw new ArmError(400, 'NicReservedForAnotherVm', message)
  },
})
