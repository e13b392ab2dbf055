import type { Cloud } from '../../../../arm/cloud.ts'
import { same } from '../../../../arm/ids.ts'
import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { type Call, defineType, extendType, type Resource, type Service, type Write } from '../../../../arm/service.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { acceptWithoutResult, okWithString, textIn } from '../../actions.ts'
import { generalRules } from '../../general-rules.ts'
import type { Link } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { isBetween } from '../../values.ts'
import { redeemsAuthorization } from '../express-route/authorizations.ts'
import { requireProvisioned } from '../express-route/circuits.ts'
import { GATEWAY_CONNECTION } from '../type-names.ts'
import { gatewayRules } from './gateway-rules.ts'
import type { LocalGatewayProperties } from './local-gateways.ts'
import type { GatewayProperties } from './virtual-network-gateways.ts'

export interface ConnectionProperties {
  connectionType?: string
  connectionProtocol?: string
  virtualNetworkGateway1?: Link
  virtualNetworkGateway2?: Link
  localNetworkGateway2?: Link
  peer?: Link
  sharedKey?: string
  enableBgp?: boolean
  ipsecPolicies: object[]
  connectionStatus?: string
}

type ConnectionCall = Call<ConnectionProperties>

const KINDS = [
  { name: 'IPsec', farEnd: 'localNetworkGateway2', gatewayType: 'Vpn' },
  { name: 'Vnet2Vnet', farEnd: 'virtualNetworkGateway2', gatewayType: 'Vpn' },
  { name: 'ExpressRoute', farEnd: 'peer', gatewayType: 'ExpressRoute' },
] as const

const rules = defineRules(NETWORK, 'connections', {
  'connection-ends-unfit-for-type': {
    summary: 'A connection lacks the far end that its type needs, or starts at the other type of gateway.',
    evidence: [providerDocs('virtual_network_gateway_connection')],
  },
  'connection-key-length': {
    summary: 'A shared key is set or reset to a length that is not between 1 and 128.',
  },
})

function kindOf({ connectionType }: ConnectionProperties): (typeof KINDS)[number] | undefined {
  return KINDS.find(({ name }) => same(name, connectionType))
}

function newKey(cloud: Cloud, length = 32): string {
  return cloud.random.hex(length)
}

function shapeConnection({ cloud, resource: { properties }, previous }: Write<ConnectionProperties>): void {
  const kind = kindOf(properties)
  if (kind) properties.connectionType = kind.name
  if (kind?.name === 'ExpressRoute') return
  const gateway = cloud.get<GatewayProperties>(properties.virtualNetworkGateway1?.id)
  properties.connectionProtocol ||= same(gateway?.properties.vpnType, 'PolicyBased') ? 'IKEv1' : 'IKEv2'
  // A write without a key keeps the one before, and Azure makes up the first.
  properties.sharedKey ||= previous?.properties.sharedKey || newKey(cloud)
}

function checkConnection({ cloud, resource: { id, properties } }: Write<ConnectionProperties>): void {
  const kind = kindOf(properties)
  const gateway = cloud.get<GatewayProperties>(properties.virtualNetworkGateway1?.id)?.properties
  if (kind && !properties[kind.farEnd]?.id) {
    cloud.refuse(
      rules['connection-ends-unfit-for-type'],
      `Connection ${id} of type ${kind.name} must have the property ${kind.farEnd}.`,
    )
  }
  if (kind && gateway && !same(gateway.gatewayType, kind.gatewayType)) {
    cloud.refuse(
      rules['connection-ends-unfit-for-type'],
      `Connection ${id} of type ${kind.name} needs a gateway of type ${kind.gatewayType}.`,
    )
  }
  if (same(gateway?.sku?.name, 'Basic') && (properties.enableBgp || properties.ipsecPolicies.length > 0)) {
    cloud.refuse(
      gatewayRules['gateway-feature-needs-sku'],
      `Connection ${id} cannot use BGP or a custom IPsec policy on a Basic gateway.`,
    )
  }
  requireProvisioned(cloud, properties.peer?.id)
}

function checkKeyLength({ cloud, id }: ConnectionCall, length: unknown): void {
  if (!isBetween(length, 1, 128))
    cloud.refuse(rules['connection-key-length'], `The shared key of ${id.id} must have 1 to 128 characters.`)
}

function setKey(call: ConnectionCall): Answer {
  const value = textIn(call.request.json(), 'value')
  checkKeyLength(call, value?.length)
  return { ...call.patch({ properties: { sharedKey: value } }), body: { value } }
}

function resetKey(call: ConnectionCall): Answer {
  const { keyLength } = call.request.json()
  checkKeyLength(call, keyLength)
  call.cloud.update<ConnectionProperties>(call.id.key, ({ properties }) => {
    properties.sharedKey = newKey(call.cloud, isBetween(keyLength, 1, 128) ? Number(keyLength) : undefined)
  })
  return call.accepted({ keyLength })
}

/** What a device needs to know, in no vendor's syntax. */
function deviceScript({ cloud, resource: { name, properties } }: ConnectionCall): Answer {
  const azure = cloud.view<GatewayProperties>(properties.virtualNetworkGateway1?.id)?.properties.bgpSettings
  const device = cloud.get<LocalGatewayProperties>(properties.localNetworkGateway2?.id)?.properties
  const lines = [
    `! Connection: ${name}`,
    `! Azure gateway: ${azure?.bgpPeeringAddresses?.flatMap((instance) => instance.tunnelIpAddresses).join(', ')}`,
    `! Device: ${device?.gatewayIpAddress ?? device?.fqdn}`,
    `! Protocol: ${properties.connectionProtocol}`,
    `! SharedKey=${properties.sharedKey}`,
  ]
  return okWithString(lines.join('\r\n'))
}

export const connections: Service = {
  rules: [rules],
  types: [
    defineType<ConnectionProperties>({
      type: GATEWAY_CONNECTION,
      defaults: {
        properties: {
          routingWeight: 0,
          authenticationType: 'PSK',
          enableBgp: false,
          useLocalAzureIpAddress: false,
          usePolicyBasedTrafficSelectors: false,
          expressRouteGatewayBypass: false,
          enablePrivateLinkFastPath: false,
          ipsecPolicies: [],
          trafficSelectorPolicies: [],
          gatewayCustomBgpIpAddresses: [],
          dpdTimeoutSeconds: 0,
          connectionMode: 'Default',
          connectionStatus: 'Unknown',
          ingressBytesTransferred: 0,
          egressBytesTransferred: 0,
          packetCaptureDiagnosticState: 'None',
        },
      },
      shape: shapeConnection,
      check: checkConnection,
      present({ properties }: Resource<ConnectionProperties>, cloud: Cloud): void {
        if (!cloud.request?.collection) return
        delete properties.sharedKey
        delete properties.connectionStatus
      },
      endpoints: {
        'GET sharedkey': ({ resource }: ConnectionCall): Answer => ok({ value: resource.properties.sharedKey ?? '' }),
        'PUT sharedkey': setKey,
        'POST sharedkey/reset': resetKey,
        'POST vpndeviceconfigurationscript': deviceScript,
        'POST resetconnection': acceptWithoutResult,
        'POST startPacketCapture': acceptWithoutResult,
        'POST stopPacketCapture': acceptWithoutResult,
      },
    }),
    generalRules({
      type: GATEWAY_CONNECTION,
      required: ['properties.connectionType', 'properties.virtualNetworkGateway1.id'],
      sameRegion: ['properties.virtualNetworkGateway1.id'],
      immutable: { 'properties.connectionType': true },
      tidiesReferences: true,
    }),
    redeemsAuthorization(GATEWAY_CONNECTION),
    extendType({ type: `${GATEWAY_CONNECTION}/sharedkey`, secrets: ['value'] }),
  ],
}
