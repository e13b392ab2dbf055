import type { Cloud, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, parseId, providerDocs, same } from '../../../../arm/door.ts'
import { digest } from '../../../../common/digest.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import type { Link } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { CIRCUIT } from '../type-names.ts'
import { authorizationsOf, redeemsAuthorization } from './authorizations.ts'

export interface CircuitProperties {
  serviceProviderProperties?: { serviceProviderName?: string; peeringLocation?: string; bandwidthInMbps?: number }
  expressRoutePort?: Link
  bandwidthInGbps?: number
  serviceKey?: string
  resourceGuid?: string
  stag?: number
  circuitProvisioningState?: string
  serviceProviderProvisioningState?: string
}

export const PROVISIONING_WAY_OUT =
  'Apply the connection after the provider has provisioned the circuit. The scenario express-route-provider-provisions stands for that.'

const rules = defineRules(NETWORK, 'expressRouteCircuits', {
  'circuit-needs-provider-or-port': {
    summary: 'A circuit names both a service provider and a port, or neither.',
    exactlyOneOf: ['properties.serviceProviderProperties.serviceProviderName', 'properties.expressRoutePort.id'],
    message: 'Circuit {id} must have either serviceProviderProperties or an expressRoutePort.',
    evidence: [providerDocs('express_route_circuit')],
  },
  'circuit-downgrade': {
    summary: "A circuit's bandwidth is lowered, or its billing goes from unlimited to metered.",
    cases: [
      { forbids: losesBandwidth, message: 'The bandwidth of circuit {id} cannot be reduced.' },
      { forbids: isMeteredAgain, message: 'Circuit {id} cannot be changed from UnlimitedData to MeteredData.' },
    ],
    evidence: [providerDocs('express_route_circuit')],
    wayOut: 'Replace the circuit.',
  },
  'circuit-not-provisioned': {
    summary: 'A gateway is connected to a circuit that its service provider has not provisioned.',
    types: ['connections', 'expressRouteGateways/expressRouteConnections'],
    forbids: waitingCircuit,
    code: 'ServiceProviderNotProvisioned',
    extras: { async: true },
    message:
      "The current cross connection provisioning state 'NotProvisioned' of this service key prevents this operation on {found}.",
    evidence: [providerDocs('express_route_connection')],
    wayOut: PROVISIONING_WAY_OUT,
  },
})

/** Whether the emulator holds the circuit, and its provider has yet to set it up. */
export function awaitsProvider(cloud: Cloud, circuitId: string | undefined): boolean {
  return cloud.get<CircuitProperties>(circuitId)?.properties.serviceProviderProvisioningState === 'NotProvisioned'
}

export function circuitOf(peering: Link | undefined): string | undefined {
  return parseId(peering?.id ?? '')?.parent?.id
}

/** A connection of its own names the circuit, and that of a hub's gateway names a peering. */
function waitingCircuit({ cloud, id, resource: { properties } }: Write<Record<string, Link>>): string | undefined {
  const circuitId = id.isChild ? circuitOf(properties.expressRouteCircuitPeering) : properties.peer?.id
  return awaitsProvider(cloud, circuitId) ? circuitId : undefined
}

export function noTraffic(): Answer {
  return ok({ primaryBytesIn: 0, primaryBytesOut: 0, secondaryBytesIn: 0, secondaryBytesOut: 0 })
}

function megabitsOf({ properties }: Resource<CircuitProperties>): number {
  return properties.serviceProviderProperties?.bandwidthInMbps ?? (properties.bandwidthInGbps ?? 0) * 1000
}

function losesBandwidth({ resource, previous }: Write<CircuitProperties>): boolean {
  return previous !== undefined && megabitsOf(resource) < megabitsOf(previous)
}

/** A Local circuit is always unlimited, so leaving that tier is no choice of billing. */
function isMeteredAgain({ resource, previous }: Write<CircuitProperties>): boolean {
  const choseUnlimited = same(previous?.sku?.family, 'UnlimitedData') && !same(previous?.sku?.tier, 'Local')
  return choseUnlimited && same(resource.sku?.family, 'MeteredData')
}

/** A circuit on the customer's own port has no provider to wait for. */
function shapeCircuit({ cloud, id, resource: { properties }, previous }: Write<CircuitProperties>): void {
  properties.serviceKey = previous?.properties.serviceKey ?? cloud.random.guid()
  properties.resourceGuid = previous?.properties.resourceGuid ?? cloud.random.guid()
  properties.stag ??= 2 + digest(id.key).readUInt8()
  properties.circuitProvisioningState = 'Enabled'
  properties.serviceProviderProvisioningState =
    previous?.properties.serviceProviderProvisioningState ??
    (properties.expressRoutePort?.id ? 'Provisioned' : 'NotProvisioned')
}

export const circuits: Service = {
  rules: [rules],
  types: [
    networkType<CircuitProperties>({
      type: CIRCUIT,
      inline: { peerings: { keepWhenOmitted: true }, authorizations: { keepWhenOmitted: true } },
      defaults: {
        sku: { name: 'Standard_MeteredData', tier: 'Standard', family: 'MeteredData' },
        properties: {
          allowClassicOperations: false,
          allowGlobalReach: false,
          globalReachEnabled: false,
          enableDirectPortRateLimit: false,
          gatewayManagerEtag: '',
        },
      },
      constraints: [{ inUse: true }],
      shape: shapeCircuit,
      endpoints: { 'GET stats': noTraffic },
    }),
    redeemsAuthorization(CIRCUIT),
    authorizationsOf(CIRCUIT, 'connectionResourceUri'),
  ],
}
