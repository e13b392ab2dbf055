// What applies to the network interface of a virtual machine: its routes and its security rules.

import { type Call, type Cloud, extendType, type Service, same } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { networkIdOf, type Subnet, type SubnetProperties } from '../subnets.ts'
import { defaultSecurityRules, type SecurityRule, type SecurityRuleProperties } from '../traffic.ts'
import { configurationsOf, INTERFACE, type InterfaceProperties, interfaceRules, machineOf } from './interface-rules.ts'
import type { PeeringProperties } from './peering-rules.ts'
import type { RouteProperties } from './route-tables.ts'
import type { NetworkProperties } from './virtual-networks.ts'

const DROPPED_BY_DEFAULT = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10']

function subnetOf({ cloud, id }: Call<InterfaceProperties>): Subnet | undefined {
  if (!machineOf(cloud, id.key)) {
    cloud.refuse(
      interfaceRules['nic-effective-needs-machine'],
      `Network interface ${id.id} must be attached to a running virtual machine.`,
    )
  }
  return cloud.get<SubnetProperties>(configurationsOf(cloud, id.key)[0]?.properties.subnet?.id)
}

export function systemRoutes(cloud: Cloud, networkId: string): [prefix: string, nextHopType: string][] {
  const own = cloud.get<NetworkProperties>(networkId)?.properties.addressSpace?.addressPrefixes ?? []
  const peered = cloud
    .children<PeeringProperties>(networkId, 'virtualNetworkPeerings')
    .filter(({ properties }) => properties.peeringState === 'Connected')
    .flatMap(({ properties }) => properties.remoteAddressSpace?.addressPrefixes ?? [])
  const dropped = DROPPED_BY_DEFAULT.filter((prefix) => !own.includes(prefix) && !peered.includes(prefix))
  const byHop = { VnetLocal: own, VNetPeering: peered, Internet: ['0.0.0.0/0'], None: dropped }
  return Object.entries(byHop).flatMap(([hop, prefixes]) => prefixes.map((prefix): [string, string] => [prefix, hop]))
}

function effectiveRoutes(call: Call<InterfaceProperties>): Answer {
  const { cloud } = call
  const subnet = subnetOf(call)
  const tableId = subnet?.properties.routeTable?.id
  const own = tableId ? cloud.children<RouteProperties>(tableId, 'routes') : []
  const system = systemRoutes(cloud, networkIdOf(subnet?.id ?? '')).map(([prefix, nextHopType]) => ({
    source: 'Default',
    state: own.some(({ properties }) => same(properties.addressPrefix, prefix)) ? 'Invalid' : 'Active',
    addressPrefix: [prefix],
    nextHopIpAddress: [],
    nextHopType,
  }))
  const user = own.map(({ name, properties }) => ({
    name,
    source: 'User',
    state: 'Active',
    addressPrefix: [properties.addressPrefix],
    nextHopIpAddress: properties.nextHopIpAddress ? [properties.nextHopIpAddress] : [],
    nextHopType: properties.nextHopType,
  }))
  return call.accepted({ value: [...system, ...user] })
}

function effectiveGroups(call: Call<InterfaceProperties>): Answer {
  const { cloud, resource } = call
  const named = (segment: string, rules: SecurityRule[]): object[] =>
    rules.map(({ name, properties }) => ({ ...properties, name: `${segment}/${name}` }))
  const value = Object.entries({ subnet: subnetOf(call), networkInterface: resource }).flatMap(([kind, holder]) => {
    const id = holder?.properties.networkSecurityGroup?.id
    if (!id) return []
    const own = named('securityRules', cloud.children<SecurityRuleProperties>(id, 'securityRules'))
    const effectiveSecurityRules = [...own, ...named('defaultSecurityRules', defaultSecurityRules())]
    return { networkSecurityGroup: { id }, association: { [kind]: { id: holder.id } }, effectiveSecurityRules }
  })
  return call.accepted({ value })
}

export const effectiveSettings: Service = {
  types: [
    extendType<InterfaceProperties>({
      type: INTERFACE,
      endpoints: {
        'POST effectiveRouteTable': effectiveRoutes,
        'POST effectiveNetworkSecurityGroups': effectiveGroups,
      },
    }),
  ],
}
