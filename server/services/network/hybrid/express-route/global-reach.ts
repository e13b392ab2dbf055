// Connections between the private peerings of two circuits.

import type { Call, Cloud, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, extendType, idOf, notFound, providerDocs, same, topLevelOf } from '../../../../arm/door.ts'
import { stableGuid } from '../../../../common/digest.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { parseCidr } from '../../cidr.ts'
import { type Link, parentIdOf } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { CIRCUIT_CONNECTION, CIRCUIT_PEERING } from '../type-names.ts'
import { redeemsAuthorization } from './authorizations.ts'
import { awaitsProvider, circuitOf, PROVISIONING_WAY_OUT } from './circuits.ts'

interface ReachProperties {
  expressRouteCircuitPeering?: Link
  peerExpressRouteCircuitPeering?: Link
  addressPrefix?: string
  ipv6CircuitConnectionConfig?: { addressPrefix?: string; circuitConnectionStatus?: string }
}

const rules = defineRules(NETWORK, 'expressRouteCircuits/peerings/connections', {
  'circuit-in-failed-state': {
    summary: 'A Global Reach connection is written while its circuit or peering is in the Failed state.',
    forbids: ({ cloud, id }: Write): boolean =>
      [topLevelOf(id).id, id.parent?.id].some((parent) => cloud.get(parent)?.properties.provisioningState === 'Failed'),
    code: 'ParentResourceIsInFailedState',
    message:
      'PUT operation on child resource {id} is blocked because last operation on parent resource failed leaving it in failed state. Run PUT operation on the parent, then retry operation on the child.',
    basis: 'recorded',
    wayOut: 'Write the circuit again first.',
  },
  'global-reach-prefix': {
    summary: 'The address prefix of a Global Reach connection is not a /29.',
    needs: ({ resource }: Write<ReachProperties>): boolean =>
      parseCidr(resource.properties.addressPrefix)?.length === 29,
    message: 'The address prefix of connection {id} must be a /29.',
    evidence: [providerDocs('express_route_circuit_connection')],
  },
  'global-reach-circuit-not-provisioned': {
    summary: 'A Global Reach connection joins a circuit that its service provider has not provisioned.',
    forbids: waitingCircuit,
    code: 'InitiatingCircuitNotProvisioned',
    extras: { async: true },
    message: 'Put Global Reach Connection Initiating Circuit {found} is Not Provisioned.',
    basis: 'recorded',
    wayOut: PROVISIONING_WAY_OUT,
  },
})

/** How the far peering sees the connections that end at it. */
export function peeredConnections(cloud: Cloud, peeringId: string): Resource<object>[] {
  return cloud
    .referrers(peeringId, CIRCUIT_CONNECTION)
    .filter(({ path }) => path === 'properties.peerExpressRouteCircuitPeering.id')
    .map(({ source }) => {
      const name = stableGuid(source.id.toLowerCase())
      const { addressPrefix, circuitConnectionStatus, provisioningState } = source.properties
      return {
        name,
        id: `${peeringId}/peerConnections/${name}`,
        type: `${CIRCUIT_PEERING}/peerConnections`,
        properties: {
          provisioningState,
          expressRouteCircuitPeering: { id: peeringId },
          peerExpressRouteCircuitPeering: { id: parentIdOf(source) },
          addressPrefix,
          circuitConnectionStatus,
          connectionName: source.name,
        },
      }
    })
}

function waitingCircuit({ cloud, id, resource: { properties } }: Write<ReachProperties>): string | undefined {
  const farCircuitId = circuitOf(properties.peerExpressRouteCircuitPeering)
  return [topLevelOf(id).id, farCircuitId].find((circuit) => awaitsProvider(cloud, circuit))
}

export const globalReach: Service = {
  rules: [rules],
  types: [
    networkType<ReachProperties>({
      type: CIRCUIT_CONNECTION,
      defaults: { properties: { circuitConnectionStatus: 'Connected' } },
      constraints: [{ required: 'properties.peerExpressRouteCircuitPeering.id' }],
      shape({ resource }: Write<ReachProperties>): void {
        const { properties } = resource
        properties.expressRouteCircuitPeering = { id: parentIdOf(resource) }
        const ipv6 = properties.ipv6CircuitConnectionConfig
        if (ipv6?.addressPrefix) ipv6.circuitConnectionStatus = 'Connected'
      },
    }),
    redeemsAuthorization(CIRCUIT_CONNECTION),
    extendType({
      type: CIRCUIT_PEERING,
      endpoints: {
        'GET peerConnections': ({ cloud, resource }: Call): Answer =>
          ok({ value: peeredConnections(cloud, resource.id) }),
        'GET peerConnections/{name}'({ cloud, resource, params }: Call): Answer {
          const found = peeredConnections(cloud, resource.id).find(({ name }) => same(name, params.name))
          if (!found) throw notFound(cloud, idOf(`${resource.id}/peerConnections/${params.name}`))
          return ok(found)
        },
      },
    }),
  ],
}
