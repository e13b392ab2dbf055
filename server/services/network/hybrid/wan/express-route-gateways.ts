// The ExpressRoute gateway of a hub, and its connections to circuits.

import type { Service } from '../../../../arm/door.ts'
import { networkType } from '../../network-type.ts'
import { redeemsAuthorization } from '../express-route/authorizations.ts'
import { EXPRESS_ROUTE_CONNECTION, EXPRESS_ROUTE_GATEWAY } from '../type-names.ts'
import { GATEWAY_IN_HUB } from './hub-residents.ts'
import { type Routed, shapeGatewayRouting } from './routing.ts'

export const expressRouteGateways: Service = {
  types: [
    networkType({
      type: EXPRESS_ROUTE_GATEWAY,
      inline: { expressRouteConnections: { keepWhenOmitted: true } },
      defaults: { properties: { autoScaleConfiguration: { bounds: { min: 1 } }, allowNonVirtualWanTraffic: false } },
      constraints: GATEWAY_IN_HUB,
    }),
    networkType<Routed>({
      type: EXPRESS_ROUTE_CONNECTION,
      defaults: { properties: { routingWeight: 0, enableInternetSecurity: false, expressRouteGatewayBypass: false } },
      constraints: [{ required: 'properties.expressRouteCircuitPeering.id' }],
      shape: shapeGatewayRouting,
    }),
    redeemsAuthorization(EXPRESS_ROUTE_CONNECTION),
  ],
}
