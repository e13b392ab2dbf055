import { ArmError, type OperationPlan, providerFile, same, topLevelOf } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { isObject, valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { HUB_CONNECTION, VIRTUAL_HUB } from '../../server/services/network/hybrid/type-names.ts'

interface Params {
  seconds: number
}

/** Whether the hub that a request is about is still setting up its router. */
function isLagging({ cloud, request, recall }: ScenarioContext<Params>): boolean {
  return request.id !== undefined && cloud.clock.now() < (recall<number>(topLevelOf(request.id).key) ?? 0)
}

export const hubRoutingLags = defineScenario<Params>({
  name: 'hub-routing-lags',
  symptom:
    'A virtual hub is Succeeded while its routingState is Provisioning, and a hub connection made at once fails with AnotherOperationInProgress.',
  summary: "A new hub's operation ends before its router is ready.",
  wayOut: 'Wait until routingState is Provisioned, as azurerm 4.74.0 does.',
  types: [VIRTUAL_HUB, HUB_CONNECTION],
  basis: 'recorded',
  evidence: [
    'https://github.com/Azure/azure-rest-api-specs/issues/10391',
    providerFile('internal/services/network/virtual_hub_resource.go'),
  ],
  parameters: { seconds: { default: 10, description: 'How long routing stays in Provisioning' } },
  onOperation(
    { id, action, resource }: OperationPlan,
    { cloud, params, fire, remember }: ScenarioContext<Params>,
  ): void {
    const isNewHub = action === 'create' && !id.isChild && resource?.properties.virtualWan
    if (isNewHub && fire()) remember(id.key, cloud.clock.now() + params.seconds * 1000)
  },
  onRequest(context: ScenarioContext<Params>): undefined {
    const { request, fire } = context
    if (request.isRead || !same(request.type, HUB_CONNECTION) || !isLagging(context) || !fire()) return
    throw new ArmError(
      409,
      'AnotherOperationInProgress',
      'Another operation on this or dependent resource is in progress.',
    )
  },
  onAnswer({ body }: Answer, context: ScenarioContext<Params>): void {
    const properties = valueAt(body, 'properties')
    if (!isObject(properties) || !properties.routingState || !isLagging(context) || !context.fire()) return
    Object.assign(properties, { routingState: 'Provisioning', virtualRouterIps: [] })
  },
})
