import isEqual from 'fast-deep-equal'
import type { Cloud, Removal, Resource, Service, Write } from '../../../arm/door.ts'
import { extendType, same } from '../../../arm/door.ts'
import { cloneJson } from '../../../common/json.ts'
import { refuseDangling } from '../conventions.ts'
import { parentIdOf } from '../links.ts'
import { networkType } from '../network-type.ts'
import { VIRTUAL_NETWORK } from '../subnets.ts'
import {
  checkPeering,
  checkSpacesApart,
  counterpartOf,
  gatewaysOf,
  type Peering,
  type PeeringProperties,
  peeringKey,
  peeringRules,
  remoteIdOf,
} from './peering-rules.ts'
import type { NetworkProperties } from './virtual-networks.ts'

const REMOTE_PATH = 'properties.remoteVirtualNetwork.id'

function prefixesAt(cloud: Cloud, networkId: string): string[] | undefined {
  return cloud.get<NetworkProperties>(networkId)?.properties.addressSpace?.addressPrefixes
}

function setState(cloud: Cloud, peering: Peering, state: string): void {
  cloud.update<PeeringProperties>(peering.id, ({ properties }) => {
    properties.peeringState = state
  })
}

function shapePeering({ cloud, resource, previous, isInline }: Write<PeeringProperties>): void {
  const { properties } = resource
  const remoteId = remoteIdOf(resource)
  // An existing peering outlives its remote network, so only a new one needs it.
  if (!previous && remoteId && !cloud.get(remoteId)) {
    if (cloud.knows(remoteId))
      refuseDangling({ source: resource as Resource, path: REMOTE_PATH, target: remoteId }, cloud)
    else cloud.assume(remoteId)
  }
  delete properties.remoteGateways
  const before = previous?.properties.peeringState
  const isRestarted = before === 'Disconnected' && !isInline && cloud.get(remoteId)
  properties.peeringState = !before || isRestarted ? 'Initiated' : before
  const syncs = !previous || same(cloud.request?.parameter('syncRemoteAddressSpace'), 'true')
  const addressPrefixes = syncs ? prefixesAt(cloud, remoteId) : undefined
  properties.remoteAddressSpace = cloneJson(
    addressPrefixes ? { addressPrefixes } : previous?.properties.remoteAddressSpace,
  )
}

function connect({ cloud, resource }: Write<PeeringProperties>): void {
  const counterpart = counterpartOf(cloud, resource)
  if (resource.properties.peeringState !== 'Initiated' || counterpart?.properties.peeringState !== 'Initiated') return
  for (const side of [resource, counterpart]) setState(cloud, side, 'Connected')
}

function syncLevel(cloud: Cloud, peering: Peering): string {
  const isCurrent = (side: Peering | undefined): boolean =>
    side !== undefined &&
    isEqual(side.properties.remoteAddressSpace?.addressPrefixes, prefixesAt(cloud, remoteIdOf(side)))
  const [isLocalCurrent, isRemoteCurrent] = [isCurrent(peering), isCurrent(counterpartOf(cloud, peering))]
  if (isLocalCurrent) return isRemoteCurrent ? 'FullyInSync' : 'RemoteNotInSync'
  return isRemoteCurrent ? 'LocalNotInSync' : 'LocalAndRemoteNotInSync'
}

function presentPeering(view: Peering, cloud: Cloud): void {
  const { properties } = view
  const remote = cloud.get<NetworkProperties>(remoteIdOf(view))
  properties.peeringSyncLevel = syncLevel(cloud, view)
  properties.remoteVirtualNetworkAddressSpace = cloneJson(
    remote?.properties.addressSpace ?? properties.remoteAddressSpace,
  )
  properties.remoteVirtualNetworkEncryption = cloneJson(remote?.properties.encryption)
  if (properties.useRemoteGateways) properties.remoteGateways = gatewaysOf(cloud, remoteIdOf(view))
}

export const peerings: Service = {
  rules: [peeringRules],
  types: [
    networkType<PeeringProperties>({
      type: `${VIRTUAL_NETWORK}/virtualNetworkPeerings`,
      defaults: {
        properties: {
          allowVirtualNetworkAccess: true,
          allowForwardedTraffic: false,
          allowGatewayTransit: false,
          useRemoteGateways: false,
          doNotVerifyRemoteGateways: false,
          peerCompleteVnets: true,
          routeServiceVips: {},
        },
      },
      looseReferences: [REMOTE_PATH],
      tidiesReferences: true,
      constraints: [{ required: REMOTE_PATH }, { immutable: REMOTE_PATH }, { maxPerParent: 650 }],
      lookupKeys: (peering: Peering): string[] => [peeringKey(parentIdOf(peering), remoteIdOf(peering))],
      shape: shapePeering,
      check: checkPeering,
      effects: connect,
      afterRemove({ cloud, resource }: Removal<PeeringProperties>): void {
        const counterpart = counterpartOf(cloud, resource)
        if (counterpart?.properties.peeringState === 'Connected') setState(cloud, counterpart, 'Disconnected')
      },
      present: presentPeering,
    }),
    extendType<NetworkProperties>({
      type: VIRTUAL_NETWORK,
      check({ cloud, resource, previous }: Write<NetworkProperties>): void {
        if (isEqual(resource.properties.addressSpace, previous?.properties.addressSpace)) return
        for (const peering of cloud.children<PeeringProperties>(resource.id, 'virtualNetworkPeerings')) {
          checkSpacesApart(cloud, peering)
        }
      },
    }),
  ],
}
