// ExpressRoute Direct: a pair of ports on Microsoft's edge routers.

import type { Call, Cloud, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineType, lastSegment, same } from '../../../../arm/door.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { isObject } from '../../../../common/json.ts'
import { backReferences } from '../../../shared/relations.ts'
import { textIn } from '../../actions.ts'
import type { Child, Link } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { CIRCUIT } from '../type-names.ts'
import { authorizationsOf } from './authorizations.ts'
import type { CircuitProperties } from './circuits.ts'

interface PortProperties {
  peeringLocation?: string
  allocationDate?: string
  provisionedBandwidthInGbps?: number
  links?: Child<object>[]
  circuits?: Link[] | undefined
}

const PORT = 'Microsoft.Network/expressRoutePorts'
const HARDWARE = ['properties.peeringLocation', 'properties.bandwidthInGbps', 'properties.encapsulation']

/** The two links are the hardware, so a write can change them, and can neither add nor remove one. */
function shapePort({ cloud, resource: { id, properties } }: Write<PortProperties>): void {
  const given = properties.links ?? []
  properties.links = [1, 2].map((number) => {
    const name = `link${number}`
    const link =
      given.find((other) => same(other.name ?? lastSegment(other.id ?? ''), name)) ?? cloud.get(`${id}/links/${name}`)
    const hardware = {
      routerName: `exr0${number}`,
      interfaceName: 'xe-0/0/0:0',
      patchPanelId: `CP:020${number}`,
      rackId: `020${number}`,
    }
    return { name, properties: { ...link?.properties, ...hardware } }
  })
  properties.allocationDate ??= new Date(cloud.clock.now()).toLocaleDateString('en-US', {
    dateStyle: 'full',
    timeZone: 'UTC',
  })
}

function presentPort({ id, identity, properties }: Resource<PortProperties>, cloud: Cloud): void {
  if (isObject(identity) && same(String(identity.type), 'UserAssigned')) identity.type = 'userAssigned'
  properties.circuits = backReferences(cloud, id, CIRCUIT)
  properties.provisionedBandwidthInGbps = (properties.circuits ?? []).reduce(
    (sum, circuit) => sum + (cloud.get<CircuitProperties>(circuit.id)?.properties.bandwidthInGbps ?? 0),
    0,
  )
}

/** Azure's letter is a PDF, and this one is plain text. */
function letterOfAuthorization({ request, resource }: Call<PortProperties>): Answer {
  const letter = `${textIn(request.json(), 'customerName')} may connect to ${resource.name} at ${resource.properties.peeringLocation}.`
  return ok({ encodedContent: Buffer.from(letter).toString('base64') })
}

export const ports: Service = {
  types: [
    networkType<PortProperties>({
      type: PORT,
      inline: { links: {} },
      defaults: { properties: { mtu: '1500', etherType: '0x8100', billingType: 'MeteredData' } },
      constraints: [{ required: HARDWARE }, { immutable: HARDWARE }, { inUse: true }],
      shape: shapePort,
      present: presentPort,
      endpoints: { 'POST generateLoa': letterOfAuthorization },
    }),
    defineType({
      type: `${PORT}/links`,
      conventions: { hasProvisioningState: true },
      defaults: {
        properties: {
          connectorType: 'LC',
          adminState: 'Disabled',
          macSecConfig: { cipher: 'GcmAes128', sciState: 'Disabled' },
        },
      },
    }),
    authorizationsOf(PORT, 'circuitResourceUri'),
  ],
}
