import { type Cloud, idOf, providerIssue, same } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { isObject } from '../../server/common/json.ts'
import { itemsIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { INTERFACE_CONFIGURATION, machineOf } from '../../server/services/network/core/interface-rules.ts'
import { holderOf } from '../../server/services/network/core/public-ip-attachments.ts'
import { PUBLIC_IP } from '../../server/services/network/public-addresses.ts'

function isInService(cloud: Cloud, addressId: string): boolean {
  const holder = holderOf(cloud, addressId)
  if (!holder || !same(holder.type, INTERFACE_CONFIGURATION)) return holder !== undefined
  const machine = machineOf(cloud, idOf(holder.id).parent?.key ?? '')
  return machine !== undefined && cloud.hidden<{ power: string }>(machine.id).power !== 'deallocated'
}

export const dynamicPublicIpLate = defineScenario({
  name: 'dynamic-public-ip-late',
  summary: 'A Dynamic public IP address has no address until what it is attached to is running.',
  symptom: 'ip_address is empty after the apply, and appears with the next refresh.',
  wayOut: 'Use Static allocation, or read the address with a data source that depends on the machine.',
  types: [PUBLIC_IP],
  basis: 'recorded',
  evidence: [providerIssue(159), 'https://github.com/hashicorp/terraform-provider-azurerm/pull/313'],
  seenOn: ['3.62.1'],
  enabledByDefault: true,
  onAnswer(answer: Answer, { cloud, fire }: ScenarioContext): void {
    for (const { id, properties } of itemsIn(answer)) {
      if (!isObject(properties) || !same(String(properties.publicIPAllocationMethod), 'Dynamic')) continue
      if (!isInService(cloud, String(id)) && fire()) delete properties.ipAddress
    }
  },
})
