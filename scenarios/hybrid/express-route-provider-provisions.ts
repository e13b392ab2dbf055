import { providerDocs, topLevelOf, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { awaitsProvider } from '../../server/services/network/hybrid/express-route/circuits.ts'
import { CIRCUIT } from '../../server/services/network/hybrid/type-names.ts'

const PROVISIONED = { serviceProviderProvisioningState: 'Provisioned' }

export const expressRouteProviderProvisions = defineScenario({
  name: 'express-route-provider-provisions',
  symptom: "An ExpressRoute circuit's service_provider_provisioning_state changes from NotProvisioned to Provisioned.",
  summary: 'The service provider has set up the circuit, outside Azure, so that gateways can now connect to it.',
  types: [CIRCUIT],
  basis: 'reported',
  evidence: [providerDocs('express_route_connection')],
  // It breaks nothing, and would hide that a first apply cannot connect.
  sweep: [],
  onRequest({ cloud, request, fire }: ScenarioContext): undefined {
    const circuitId = request.id && topLevelOf(request.id).key
    if (!circuitId || !awaitsProvider(cloud, circuitId) || !fire()) return
    cloud.update(circuitId, ({ properties }) => Object.assign(properties, PROVISIONED))
  },
  onWrite({ resource: { properties } }: Write, { fire }: ScenarioContext): void {
    if (properties.serviceProviderProvisioningState === 'NotProvisioned' && fire())
      Object.assign(properties, PROVISIONED)
  },
})
