import { type Call, type Cloud, type Handler, listAnswer, type Resource } from '../../../../arm/door.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { backReferences, type SubResource } from '../../../shared/relations.ts'
import {
  acceptWithEmptyList,
  acceptWithoutResult,
  acceptWithResource,
  okWithString,
  profileUrl,
} from '../../actions.ts'
import { formatCidr } from '../../cidr.ts'
import { spaceOf } from '../../core/subnet-ranges.ts'
import type { IpConfigurationProperties } from '../../ip-configurations.ts'
import { networkIdOf } from '../../subnets.ts'
import { GATEWAY_CONNECTION } from '../type-names.ts'
import type { ConnectionProperties } from './connections.ts'
import type { LocalGatewayProperties } from './local-gateways.ts'
import type { GatewayProperties } from './virtual-network-gateways.ts'

type GatewayCall = Call<GatewayProperties>

const DEVICES =
  '<?xml version="1.0" encoding="utf-8"?><rpvpndevicelist version="1.0"><Vendor name="Generic Samples"><DeviceFamily name="Device Parameters"><FirmwareVersion name="1.0" /></DeviceFamily></Vendor></rpvpndevicelist>'

export function connectionsOf(cloud: Cloud, gatewayId: string): SubResource[] {
  return backReferences(cloud, gatewayId, GATEWAY_CONNECTION) ?? []
}

/** The prefixes of the gateway's own network. */
function networkRoutes({ cloud, id }: GatewayCall): object {
  const subnetId = cloud.children<IpConfigurationProperties>(id.key, 'ipConfigurations')[0]?.properties.subnet?.id
  const prefixes = spaceOf(cloud.get(subnetId && networkIdOf(subnetId))).map(formatCidr)
  return {
    value: prefixes.map((network) => ({
      localAddress: '',
      network,
      nextHop: 'Virtual Network',
      origin: 'Network',
      weight: 0,
    })),
  }
}

/** No tunnel comes up here, so each peer is still connecting. */
function peerStatus({ cloud, id }: GatewayCall): object {
  const value = connectionsOf(cloud, id.key).flatMap((link) => {
    const connection = cloud.get<ConnectionProperties>(link.id)?.properties
    const peer = cloud.get<LocalGatewayProperties>(connection?.localNetworkGateway2?.id)?.properties.bgpSettings
    if (!connection?.enableBgp || !peer) return []
    return {
      neighbor: peer.bgpPeeringAddress,
      asn: peer.asn,
      state: 'Connecting',
      routesReceived: 0,
      messagesSent: 0,
      messagesReceived: 0,
    }
  })
  return { value }
}

function acceptWithProfile(call: GatewayCall): Answer {
  return call.accepted(profileUrl(call))
}

export const gatewayActions: Record<string, Handler<GatewayCall>> = {
  'GET connections': ({ cloud, request, id }: GatewayCall): Answer =>
    listAnswer(request, connectionsOf(cloud, id.key), (link) => cloud.view(link.id) as Resource),
  'POST reset': acceptWithResource,
  'POST resetvpnclientsharedkey': acceptWithoutResult,
  'POST disconnectVirtualNetworkGatewayVpnConnections': acceptWithoutResult,
  'POST startPacketCapture': acceptWithoutResult,
  'POST stopPacketCapture': acceptWithoutResult,
  'POST getVpnClientConnectionHealth': acceptWithEmptyList,
  'POST getLearnedRoutes': acceptWithEmptyList,
  'POST getAdvertisedRoutes': (call: GatewayCall): Answer => call.accepted(networkRoutes(call)),
  'POST getBgpPeerStatus': (call: GatewayCall): Answer => call.accepted(peerStatus(call)),
  'POST generatevpnprofile': acceptWithProfile,
  'POST generatevpnclientpackage': acceptWithProfile,
  'POST getvpnprofilepackageurl': acceptWithProfile,
  'POST supportedvpndevices': (): Answer => okWithString(DEVICES),
  'POST getvpnclientipsecparameters': ({ resource }: GatewayCall): Answer =>
    ok(resource.properties.vpnClientConfiguration?.vpnClientIpsecPolicies?.[0] ?? {}),
  'POST setvpnclientipsecparameters'({ cloud, request, id, accepted }: GatewayCall): Answer {
    cloud.update<GatewayProperties>(id.key, ({ properties }) => {
      properties.vpnClientConfiguration = {
        ...properties.vpnClientConfiguration,
        vpnClientIpsecPolicies: [request.json()],
      }
    })
    return accepted(request.json())
  },
}
