import { ArmError, type OperationPlan } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { keepInProgress, type OverlapParameters } from '../overlap.ts'
import { writeTarget } from '../requests.ts'
import { firstBusy, idsNamedIn, NETWORKS, notProvisionedMessage } from './busy.ts'

export const referencedResourceNotProvisioned = defineScenario<OverlapParameters>({
  name: 'referenced-resource-not-provisioned',
  summary: 'A peering is refused while either of its networks is Updating after the write of a subnet.',
  symptom: 'A peering fails now and then with ReferencedResourceNotProvisioned: a network "is not in Succeeded state".',
  wayOut: 'Make the peering depend on the subnets and associations of both networks.',
  types: NETWORKS,
  needs: ['Microsoft.Network/virtualNetworks/virtualNetworkPeerings'],
  basis: 'reported',
  evidence: [
    'https://github.com/Azure-Samples/azuresandbox/issues/267',
    'https://github.com/hashicorp/terraform-provider-azurerm/pull/3392',
  ],
  seenOn: ['4.74.0'],
  parameters: {
    seconds: {
      default: 20,
      description: 'How long each subnet write stays in progress. The provider waits 15 s before a peering',
    },
  },
  sweep: [{ params: { seconds: 4 } }],
  onRequest({ cloud, request, fire }: ScenarioContext<OverlapParameters>): undefined {
    const id = writeTarget(request)
    if (request.method !== 'PUT' || !id?.parent || !id.typeKey.endsWith('/virtualnetworkpeerings')) return
    const busy = firstBusy(cloud, [id.parent.id, ...idsNamedIn(request.json())])
    if (busy && fire()) throw new ArmError(400, 'ReferencedResourceNotProvisioned', notProvisionedMessage(id.id, busy))
  },
  onOperation(plan: OperationPlan, { params }: ScenarioContext<OverlapParameters>): void {
    if (plan.action !== 'remove' && plan.id.typeKey.endsWith('/subnets')) keepInProgress(plan, params.seconds)
  },
})
