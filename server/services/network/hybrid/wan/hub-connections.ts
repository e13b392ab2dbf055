// Connections from a hub to virtual networks.

import { azureDocs, defineRules, type Resource, type Service, same, type Write } from '../../../../arm/door.ts'
import { stableGuid } from '../../../../common/digest.ts'
import { textAt, valueAt } from '../../../../common/json.ts'
import { findOverlap, formatCidr, parseCidrs } from '../../cidr.ts'
import { gatewaysOf } from '../../core/peering-rules.ts'
import { spaceOf } from '../../core/subnet-ranges.ts'
import { type Link, parentIdOf } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { HUB_CONNECTION } from '../type-names.ts'
import type { HubProperties } from './hubs.ts'
import { type Routed, shapeRouting } from './routing.ts'

interface SpokeProperties extends Routed {
  remoteVirtualNetwork?: Link
  resourceGuid?: string
}

const NETWORK_ID = 'properties.remoteVirtualNetwork.id'
const STATIC_ROUTES = 'properties.routingConfiguration.vnetRoutes.staticRoutesConfig'

const rules = defineRules(NETWORK, HUB_CONNECTION, {
  'hub-spoke-already-connected': {
    summary: 'A virtual network is connected to a hub twice, or to two hubs.',
    unique: (spoke: Resource): string[] => [textAt(spoke, NETWORK_ID)],
    message: 'Virtual network {properties.remoteVirtualNetwork.id} is already connected by {rival.id}.',
    evidence: [azureDocs('articles/virtual-wan/howto-connect-vnet-hub')],
  },
  'hub-spoke-overlaps': {
    summary: 'A virtual network is connected to a hub whose own range, or another of whose networks, it overlaps.',
    forbids: overlapOfNewSpoke,
    message:
      'Virtual network {properties.remoteVirtualNetwork.id} cannot be connected to hub {parent}. Overlapping address prefixes: {found}.',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs-powershell/pull/3562'],
  },
  'hub-spoke-has-gateway': {
    summary: 'A virtual network that has a gateway or a route server of its own is connected to a hub.',
    forbids: ({ cloud, resource, previous }: Write): unknown =>
      !previous && gatewaysOf(cloud, textAt(resource, NETWORK_ID))[0],
    message:
      "Virtual network {properties.remoteVirtualNetwork.id} cannot use the hub's gateways, because it has {found}.",
    evidence: [azureDocs('articles/virtual-wan/virtual-wan-faq')],
  },
})

function shapeSpoke({ id, resource, sent }: Write<SpokeProperties>): void {
  resource.properties.resourceGuid = stableGuid(id.key)
  shapeRouting(resource.properties, parentIdOf(resource))
  // The specification calls this flag read-only, yet the provider sets it and expects it back.
  if (valueAt(sent, `${STATIC_ROUTES}.propagateStaticRoutes`) !== false) return
  Object.assign(valueAt(resource, STATIC_ROUTES) as object, { propagateStaticRoutes: false })
}

function overlapOfNewSpoke({ cloud, resource, previous }: Write<SpokeProperties>): string[] | undefined {
  const networkId = resource.properties.remoteVirtualNetwork?.id
  if (previous || !networkId) return undefined
  const hubId = parentIdOf(resource)
  const others = cloud
    .children<SpokeProperties>(hubId, 'hubVirtualNetworkConnections')
    .map(({ properties }) => properties.remoteVirtualNetwork?.id)
    .filter((id) => !same(id, networkId))
  return findOverlap([
    ...parseCidrs([cloud.get<HubProperties>(hubId)?.properties.addressPrefix ?? '']),
    ...[networkId, ...others].flatMap((id) => spaceOf(cloud.get(id))),
  ])?.map(formatCidr)
}

export const hubConnections: Service = {
  rules: [rules],
  types: [
    networkType<SpokeProperties>({
      type: HUB_CONNECTION,
      defaults: {
        properties: {
          routingConfiguration: {
            vnetRoutes: {
              staticRoutes: [],
              staticRoutesConfig: { propagateStaticRoutes: true, vnetLocalRouteOverrideCriteria: 'Contains' },
            },
          },
          allowHubToRemoteVnetTransit: true,
          allowRemoteVnetToUseHubVnetGateways: false,
          enableInternetSecurity: false,
          connectivityStatus: 'Connected',
        },
      },
      constraints: [{ required: NETWORK_ID }, { immutable: NETWORK_ID }, { inUse: true }],
      shape: shapeSpoke,
    }),
  ],
}
