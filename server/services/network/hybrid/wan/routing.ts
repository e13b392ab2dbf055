// A hub's route tables, route maps and routing intent, and how connections are tied to them.

import type { Cloud, Removal, Resource, Service, Write } from '../../../../arm/door.ts'
import { azureDocs, defineRules, defineType, providerDocs } from '../../../../arm/door.ts'
import { fillDefaults } from '../../../../common/json.ts'
import { type Link, parentIdOf } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { isOneOf } from '../../values.ts'
import { VIRTUAL_HUB } from '../type-names.ts'
import type { Resident } from './hub-residents.ts'

export interface Routed {
  routingConfiguration?: {
    associatedRouteTable?: Link
    propagatedRouteTables?: { labels?: string[]; ids?: Link[] }
    vnetRoutes?: object
  }
}

interface RouteMapProperties {
  rules: { matchCriteria?: object[]; actions?: { parameters?: object[] }[] }[]
  associatedInboundConnections?: string[]
  associatedOutboundConnections?: string[]
}

/** The tables that every hub in a WAN has, with their labels. */
export const BUILT_IN_TABLES = new Map([
  ['defaultRouteTable', 'default'],
  ['noneRouteTable', 'none'],
])

const rules = defineRules(NETWORK, 'virtualHubs/hubRouteTables', {
  'hub-built-in-route-table-delete': {
    summary: "A hub's defaultRouteTable or noneRouteTable is deleted.",
    evidence: [azureDocs('articles/virtual-wan/how-to-virtual-hub-routing')],
    wayOut: 'Manage its routes with azurerm_virtual_hub_route_table_route.',
  },
  'hub-duplicate-route-name': {
    summary: 'Two routes of a hub route table, or two rules of a route map, have the same name.',
    types: ['virtualHubs/hubRouteTables', 'virtualHubs/routeMaps'],
    cases: [
      { on: 'virtualHubs/hubRouteTables', distinct: 'properties.routes.name' },
      { on: 'virtualHubs/routeMaps', distinct: 'properties.rules.name' },
    ],
    message: '{id} has more than one entry named {value}.',
    evidence: [providerDocs('route_map')],
  },
  'hub-second-routing-intent': {
    summary: 'A hub gets a second routing intent.',
    types: 'virtualHubs/routingIntent',
    unique: (intent: Resource): string[] => [parentIdOf(intent)],
    message: 'Virtual hub {parent} already has the routing intent {rival.name}.',
    wayOut: 'Put both routing policies in one azurerm_virtual_hub_routing_intent.',
  },
})

/** A connection that says nothing else is associated with, and propagates to, its hub's default table. */
export function shapeRouting(properties: Routed, hubId: string | undefined): void {
  const table = { id: `${hubId}/hubRouteTables/defaultRouteTable` }
  const routing = properties.routingConfiguration ?? {}
  const { labels = [], ids = [] } = routing.propagatedRouteTables ?? {}
  if (!routing.associatedRouteTable?.id) routing.associatedRouteTable = table
  routing.propagatedRouteTables =
    labels.length + ids.length > 0 ? { labels, ids } : { labels: ['default'], ids: [table] }
  properties.routingConfiguration = routing
}

/** For the `shape` of a gateway's connection, whose hub is that of its gateway. */
export function shapeGatewayRouting({ cloud, resource }: Write<Routed>): void {
  shapeRouting(resource.properties, cloud.get<Resident>(parentIdOf(resource))?.properties.virtualHub?.id)
}

/** The connections that name a table or a map in one field of their routing. */
function connectionsBy(cloud: Cloud, id: string, field: string): string[] {
  return cloud
    .referrers(id)
    .filter(({ path }) => path.startsWith(`properties.routingConfiguration.${field}.`))
    .map(({ source }) => source.id)
}

function shapeRouteMap({ resource: { properties } }: Write<RouteMapProperties>): void {
  delete properties.associatedInboundConnections
  delete properties.associatedOutboundConnections
  for (const rule of properties.rules) {
    fillDefaults(rule, { matchCriteria: [], actions: [], nextStepIfMatched: 'Unknown' })
    const parts = [rule.matchCriteria ?? [], rule.actions?.flatMap(({ parameters }) => parameters ?? []) ?? []].flat()
    for (const part of parts) fillDefaults(part, { routePrefix: [], community: [], asPath: [] })
  }
}

export const routing: Service = {
  rules: [rules],
  types: [
    networkType({
      type: `${VIRTUAL_HUB}/hubRouteTables`,
      defaults: { properties: { routes: [], labels: [] } },
      constraints: [{ inUse: true }],
      beforeRemove({ cloud, resource, cause }: Removal): void {
        if (cause !== 'request' || !isOneOf(resource.name, [...BUILT_IN_TABLES.keys()])) return
        cloud.refuse(
          rules['hub-built-in-route-table-delete'],
          `The built-in route table ${resource.id} cannot be deleted.`,
        )
      },
      present({ id, properties }: Resource, cloud: Cloud): void {
        properties.associatedConnections = connectionsBy(cloud, id, 'associatedRouteTable')
        properties.propagatingConnections = connectionsBy(cloud, id, 'propagatedRouteTables')
      },
    }),
    networkType<RouteMapProperties>({
      type: `${VIRTUAL_HUB}/routeMaps`,
      defaults: { properties: { rules: [] } },
      constraints: [{ inUse: true }],
      shape: shapeRouteMap,
      present({ id, properties }: Resource<RouteMapProperties>, cloud: Cloud): void {
        properties.associatedInboundConnections = connectionsBy(cloud, id, 'inboundRouteMap')
        properties.associatedOutboundConnections = connectionsBy(cloud, id, 'outboundRouteMap')
      },
    }),
    defineType({ type: `${VIRTUAL_HUB}/routingIntent`, defaults: { properties: { routingPolicies: [] } } }),
  ],
}
