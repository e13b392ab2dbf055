// The addresses of an App Service Environment, in each of the places that show them.

import type { Call, Cloud, Resource, Service, Write } from '../../arm/door.ts'
import { defineType, extendType, parseId, same } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { isObject } from '../../common/json.ts'
import { freeAddresses } from '../network/private-addresses.ts'
import { platformAddress } from '../network/public-addresses.ts'
import { prefixesOf, SUBNET, type SubnetProperties } from '../network/subnets.ts'
import { ENVIRONMENT } from './conventions.ts'
import { type Environment, type EnvironmentProperties, subnetIdOf } from './environments.ts'

type EnvironmentCall = Call<EnvironmentProperties>

interface Addresses {
  readonly windows: string
  readonly linux: string
  readonly external: string
  /** Only behind an internal load balancer. */
  readonly internal: string | undefined
}

const SWITCHES = { allowNewPrivateEndpointConnections: false, ftpEnabled: false, remoteDebugEnabled: false }
const MANAGEMENT_PORTS = ['454', '455']

function addressesOf(cloud: Cloud, environment: Environment): Addresses {
  const isInternal = environment.properties.internalLoadBalancingMode !== 'None'
  const [internal] = isInternal ? freeAddresses(cloud, subnetIdOf(environment)) : []
  const own = (index: number): string => platformAddress(environment.id, index)
  return { windows: own(1), linux: own(2), external: own(0), internal }
}

function storeNetworking({ cloud, id, resource }: Write<EnvironmentProperties>): void {
  const sent = resource.properties.networkingConfiguration
  const networking = `${id.id}/configurations/networking`
  if (isObject(sent)) cloud.put(networking, { properties: sent.properties })
  else if (!cloud.get(networking)) cloud.put(networking, {})
}

function presentNetworking(view: Resource, cloud: Cloud): void {
  const environment = cloud.get<EnvironmentProperties>(parseId(view.id)?.parent?.key)
  if (!environment || !same(view.name, 'networking')) return
  const { windows, linux, external, internal } = addressesOf(cloud, environment)
  view.properties = {
    ...SWITCHES,
    ...view.properties,
    windowsOutboundIpAddresses: [windows],
    linuxOutboundIpAddresses: [linux],
    externalInboundIpAddresses: internal ? [] : [external],
    internalInboundIpAddresses: internal ? [internal] : [],
  }
}

/** For clients of the earlier generations. */
function readVirtualAddresses({ cloud, id, resource }: EnvironmentCall): Answer {
  const { windows, external, internal } = addressesOf(cloud, resource)
  const properties = {
    serviceIpAddress: external,
    internalIpAddress: internal,
    outboundIpAddresses: [windows],
    vipMappings: [],
  }
  return ok({ id: `${id.id}/capacities/virtualip`, name: id.name, properties })
}

function listInboundDependencies({ cloud, resource }: EnvironmentCall): Answer {
  const subnet = cloud.get<SubnetProperties>(subnetIdOf(resource), SUBNET)
  const management = platformAddress(`management ${resource.location}`)
  const own = addressesOf(cloud, resource).external
  return ok({
    value: [
      { description: 'App Service management', endpoints: [`${management}/32`], ports: MANAGEMENT_PORTS },
      { description: 'App Service Environment VIP', endpoints: [`${own}/32`], ports: [...MANAGEMENT_PORTS, '16001'] },
      { description: 'App Service Environment subnet', endpoints: subnet ? prefixesOf(subnet) : [], ports: ['All'] },
    ],
  })
}

export const environmentNetworking: Service = {
  types: [
    extendType<EnvironmentProperties>({
      type: ENVIRONMENT,
      effects: storeNetworking,
      present(view: Environment, cloud: Cloud): void {
        view.properties.networkingConfiguration = cloud.view(`${view.id}/configurations/networking`)
      },
      endpoints: {
        'GET capacities/virtualip': readVirtualAddresses,
        'GET inboundNetworkDependenciesEndpoints': listInboundDependencies,
      },
    }),
    defineType({ type: `${ENVIRONMENT}/configurations`, present: presentNetworking }),
  ],
}
