import { type OperationPlan, type Resource, same, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'
import { deploymentsOf } from '../../server/services/apim/service/deployments.ts'
import { SUBNET } from '../../server/services/network/subnets.ts'
import { subnetInUse } from '../held-subnet.ts'

type Context = ScenarioContext<{ seconds: number }>

function holdSubnets(service: Resource | undefined, { cloud, params, remember }: Context): void {
  for (const { virtualNetworkConfiguration } of service ? deploymentsOf(service) : []) {
    const subnetId = virtualNetworkConfiguration?.subnetResourceId
    if (subnetId) remember(subnetId, { by: service?.id, until: cloud.clock.now() + params.seconds * 1000 })
  }
}

export const apimHoldsSubnet = defineScenario<{ seconds: number }>({
  name: 'apim-holds-subnet',
  symptom: 'Destroy removes the API Management service, and then fails on its subnet with InUseSubnetCannotBeDeleted.',
  summary: 'A service keeps a link on its subnet for one to three hours after it has left.',
  wayOut: "Destroy again later. Here, advance the emulator's clock.",
  types: [SERVICE, SUBNET],
  basis: 'reported',
  evidence: [
    'https://github.com/Azure/azure-sdk-for-go/issues/2199',
    'https://github.com/Azure/azure-rest-api-specs/issues/10395',
  ],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 3600, description: "How long the link lasts, on the emulator's clock" } },
  sweep: [],
  actsOnDeletes: true,

  onWrite({ id, previous }: Write, context: Context): void {
    if (same(id.type, SERVICE)) holdSubnets(previous, context)
  },

  onOperation({ id, action, resource }: OperationPlan, context: Context): void {
    if (action !== 'remove') return
    if (same(id.type, SERVICE)) holdSubnets(resource, context)
    const hold = context.recall<{ by: string; until: number }>(id.id)
    if (!hold || context.cloud.clock.now() >= hold.until || !context.fire()) return
    throw subnetInUse(id.name, hold.by)
  },
})
