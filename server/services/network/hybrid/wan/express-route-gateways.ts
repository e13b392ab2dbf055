// The ExpressRoute gateway of a hub, and its connections to circuits.

import { parseId, type Service, type Write } from '../../../../arm/door.ts'
import type { Link } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { redeemsAuthorization } from '../express-route/authorizations.ts'
import { requireProvisioned } from '../express-route/circuits.ts'
import { EXPRESS_ROUTE_CONNECTION, EXPRESS_ROUTE_GATEWAY } from '../type-names.ts'
import { GATEWAY_IN_HUB, type Resident } from './hub-residents.ts'
import { type Routed, shapeGatewayRouting } from './routing.ts'

interface CircuitLinkProperties extends Routed {
  expressRouteCircuitPeering?: Link
}

export const expressRouteGateways: Service = {
  types: [
    networkType<Resident>({
      type: EXPRESS_ROUTE_GATEWAY,
      inline: { expressRouteConnections: { keepWhenOmitted: true } },
      defaults: { properties: { autoScaleConfiguration: { bounds: { min: 1 } }, allowNonVirtualWanTraffic: false } },
      constraints: GATEWAY_IN_HUB,
    }),
    networkType<CircuitLinkProperties>({
      type: EXPRESS_ROUTE_CONNECTION,
      defaults: { properties: { routingWeight: 0, enableInternetSecurity: false, expressRouteGatewayBypass: false } },
      constraints: [{ required: 'properties.expressRouteCircuitPeering.id' }],
      shape: shapeGatewayRouting,
      check: ({ cloud, resource }: Write<CircuitLinkProperties>): void =>
        requireProvisioned(cloud, parseId(resource.properties.expressRouteCircuitPeering?.id ?? '')?.parent?.id),
    }),
    redeemsAuthorization(EXPRESS_ROUTE_CONNECTION),
  ],
}
