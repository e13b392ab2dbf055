// A watcher's answers about a machine's traffic, worked out from the stored groups and routes.

import type { Call, Resource, Service } from '../../../../arm/door.ts'
import { defineRules, extendType, idOf, parseId, referencesOf, same } from '../../../../arm/door.ts'
import { stableGuid } from '../../../../common/digest.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { valueAt } from '../../../../common/json.ts'
import { textIn } from '../../actions.ts'
import { contains, parseAddress, parseCidr } from '../../cidr.ts'
import { systemRoutes } from '../../core/effective.ts'
import { configurationsOf, INTERFACE, type InterfaceProperties } from '../../core/interface-rules.ts'
import type { RouteProperties } from '../../core/route-tables.ts'
import { NETWORK_GATEWAY } from '../../hybrid/type-names.ts'
import { connectionsOf } from '../../hybrid/vpn/gateway-actions.ts'
import { NETWORK } from '../../rules.ts'
import { networkIdOf, type Subnet, type SubnetProperties } from '../../subnets.ts'
import { decidingRules, defaultSecurityRules, type Traffic } from '../../traffic.ts'
import { WATCHER } from './watchers.ts'

const rules = defineRules(NETWORK, 'networkWatchers', {
  'watcher-target-missing': {
    summary:
      'A diagnostic is asked about a resource that does not exist, or about a machine without a network interface.',
  },
})

function requireTarget<Found>({ cloud, request }: Call, find: (id: string) => Found | undefined): Found | undefined {
  const id = textIn(request.json(), 'targetResourceId') ?? ''
  const found = find(id)
  if (!found) cloud.refuse(rules['watcher-target-missing'], `The target resource ${id} was not found.`)
  return found
}

/** The interface that the request names, or else its machine's first, with its subnet. */
function placeOf(call: Call): { card: Resource<InterfaceProperties> | undefined; subnet: Subnet | undefined } {
  const { cloud, request } = call
  const card = requireTarget(call, (machineId) => {
    const machine = cloud.get(machineId)
    const own = machine && referencesOf(machine).find(({ target }) => same(parseId(target)?.type, INTERFACE))?.target
    return cloud.get<InterfaceProperties>(textIn(request.json(), 'targetNicResourceId') ?? own)
  })
  return {
    card,
    subnet: cloud.get<SubnetProperties>(card && configurationsOf(cloud, card.id)[0]?.properties.subnet?.id),
  }
}

/** Traffic must pass both groups: the subnet's first on its way in, and the interface's first on its way out. */
function verifyFlow(call: Call): Answer {
  const { card, subnet } = placeOf(call)
  const field = (name: string): string | undefined => textIn(call.request.json(), name)
  const isInbound = same(field('direction'), 'Inbound')
  const [from, to] = isInbound ? ['remote', 'local'] : ['local', 'remote']
  const traffic: Traffic = {
    direction: isInbound ? 'Inbound' : 'Outbound',
    protocol: field('protocol') ?? 'Tcp',
    source: field(`${from}IPAddress`),
    destination: field(`${to}IPAddress`),
    ports: Number(field(`${to}Port`)) || 0,
  }
  const deciding = (isInbound ? [subnet, card] : [card, subnet]).flatMap((holder) => {
    const groupId = holder?.properties.networkSecurityGroup?.id
    return groupId ? decidingRules(call.cloud, groupId, traffic).rules : []
  })
  const rule = deciding.find(({ properties }) => same(properties.access, 'Deny')) ?? deciding.at(-1)
  const list = rule && defaultSecurityRules().includes(rule) ? 'defaultSecurityRules' : 'securityRules'
  return call.accepted({ access: rule?.properties.access ?? 'Allow', ruleName: rule && `${list}/${rule.name}` })
}

/** The longest prefix wins, and a user's route beats a system route of the same length. */
function nextHop(call: Call): Answer {
  const { cloud, request } = call
  const { subnet } = placeOf(call)
  const destination = parseAddress(textIn(request.json(), 'destinationIPAddress'))
  const routeTableId = subnet?.properties.routeTable?.id
  const routes: (RouteProperties & { routeTableId: string | undefined })[] = [
    ...(routeTableId ? cloud.children<RouteProperties>(routeTableId, 'routes') : []).map(({ properties }) => ({
      ...properties,
      routeTableId,
    })),
    ...systemRoutes(cloud, networkIdOf(subnet?.id ?? '')).map(([addressPrefix, nextHopType]) => ({
      addressPrefix,
      nextHopType,
      routeTableId: 'System Route',
    })),
  ]
  const [best] = routes
    .flatMap((route) => {
      const range = parseCidr(route.addressPrefix)
      return range && destination && contains(range, destination) ? { ...route, length: range.length } : []
    })
    .sort((first, second) => second.length - first.length)
  return call.accepted({
    nextHopType: best?.nextHopType ?? 'None',
    nextHopIpAddress: best?.nextHopIpAddress,
    routeTableId: best?.routeTableId,
  })
}

function topology({ cloud, request, resource: watcher }: Call): Answer {
  const body = request.json()
  const named = valueAt(body, 'targetSubnet.id') ?? valueAt(body, 'targetVirtualNetwork.id')
  const scope = String(
    named ??
      `/subscriptions/${idOf(watcher.id).subscription}/resourceGroups/${textIn(body, 'targetResourceGroupName')}`,
  )
  const held = [cloud.get(scope) ?? [], cloud.descendants(scope)].flat()
  const link = (resourceId: string, associationType: string): object => ({
    name: idOf(resourceId).name,
    resourceId,
    associationType,
  })
  const resources = held
    .filter(
      ({ type, location = watcher.location }) =>
        /^Microsoft\.(Network|Compute)\//i.test(type) && location === watcher.location,
    )
    .map((resource) => ({
      name: resource.name,
      id: resource.id,
      location: watcher.location,
      associations: [
        ...cloud.children(resource.id, 'subnets').map(({ id }) => link(id, 'Contains')),
        ...referencesOf(resource).map(({ target }) => link(target, 'Associated')),
      ],
    }))
  const now = cloud.clock.isoNow()
  return ok({ id: stableGuid(scope), createdDateTime: now, lastModified: now, resources })
}

/** No tunnel comes up here, so no gateway or connection is healthy. */
function troubleshooting(call: Call): object {
  const { cloud } = call
  const target = requireTarget(call, (id) => cloud.get(id))
  const isAlone = target && same(target.type, NETWORK_GATEWAY) && connectionsOf(cloud, target.id).length === 0
  const result = isAlone
    ? { id: 'NoConnectionsFoundForGateway', summary: 'No connections have been created on the gateway' }
    : { id: 'PeerReachability', summary: 'The peer gateway is not reachable' }
  const now = cloud.clock.isoNow()
  return { startTime: now, endTime: now, code: 'UnHealthy', results: [{ ...result, recommendedActions: [] }] }
}

export const diagnostics: Service = {
  rules: [rules],
  types: [
    extendType({
      type: WATCHER,
      endpoints: {
        'POST ipFlowVerify': verifyFlow,
        'POST nextHop': nextHop,
        'POST topology': topology,
        'POST troubleshoot': (call: Call): Answer => call.accepted(troubleshooting(call)),
        'POST queryTroubleshootResult': (call: Call): Answer => ok(troubleshooting(call)),
      },
    }),
  ],
}
