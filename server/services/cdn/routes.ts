// Routes, and the rule sets that they apply.

import { idOf, lastSegment, same } from '../../arm/ids.ts'
import { referencesOf } from '../../arm/references.ts'
import { azureDocs } from '../../arm/rules/evidence.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import { defineType, type Resource, type Service, type Write } from '../../arm/service.ts'
import { fillEachItem } from '../../common/json.ts'
import { MAX_ROUTE_COMBINATIONS, routeCombinations } from '../network/delivery/front-door/route-combinations.ts'
import { type Link, parentIdOf } from '../network/links.ts'
import { FRONT_DOOR, frontDoorPart, PROFILE } from './conventions.ts'
import { requireEnabledOrigin } from './origins.ts'
import { ENDPOINT } from './profiles.ts'

const ROUTE = `${ENDPOINT}/routes`
const RULE_SET = `${PROFILE}/ruleSets`
const RULE = `${RULE_SET}/rules`

interface RouteProperties {
  customDomains: Link[]
  originGroup?: Link
  supportedProtocols: string[]
  patternsToMatch: string[]
  linkToDefaultDomain: string
  enabledState: string
}
type Route = Resource<RouteProperties>

const routeRules = defineRules(FRONT_DOOR, '/afdEndpoints/routes', {
  'afd-route-conflict': {
    summary: 'Two routes match the same domain, path and protocol.',
    basis: 'reported',
    evidence: ['https://github.com/Azure/bicep/issues/13502'],
    wayOut: 'Set link_to_default_domain = false on routes that serve a custom domain.',
  },
  'afd-route-invalid': {
    summary: 'A route has no domain, a path that does not begin with a slash, or over 5,000 pairs of domain and path.',
    evidence: [azureDocs('articles/frontdoor/front-door-routing-limits')],
  },
})

function domainsOf({ id, properties }: Route): string[] {
  const own = same(properties.linkToDefaultDomain, 'Enabled') ? [parentIdOf({ id })] : []
  return [...own, ...properties.customDomains.map((domain) => String(domain.id))]
}

function combinationsOf(route: Route): string[] | undefined {
  const { supportedProtocols: protocols, patternsToMatch: patterns, enabledState } = route.properties
  return same(enabledState, 'Enabled') ? routeCombinations({ domains: domainsOf(route), protocols, patterns }) : []
}

const combinationKey = (combination: string): string => `afd-route:${combination}`

function checkRoute({ cloud, resource }: Write<RouteProperties>): void {
  requireEnabledOrigin(cloud, resource.properties.originGroup?.id)
  if (domainsOf(resource).length === 0)
    cloud.refuse(routeRules['afd-route-invalid'], 'At least one domain is required for the route.')
  const relative = resource.properties.patternsToMatch.find((pattern) => !pattern.startsWith('/'))
  if (relative !== undefined)
    cloud.refuse(routeRules['afd-route-invalid'], `The path pattern '${relative}' must start with '/'.`)
  const combinations = combinationsOf(resource)
  if (!combinations)
    cloud.refuse(
      routeRules['afd-route-invalid'],
      `The route exceeds ${MAX_ROUTE_COMBINATIONS} pairs of domain and path.`,
    )
  for (const combination of combinations ?? []) {
    const other = cloud.lookup(combinationKey(combination)).find(({ id }) => id !== resource.id)
    if (!other) continue
    cloud.refuse(
      routeRules['afd-route-conflict'],
      `The route domains, paths and protocols configuration has a conflict. More information: ${combination} cannot be added to Route ${resource.name} as this combination already exists in Endpoint ${idOf(other.id).parent?.name}, Route ${other.name}.`,
    )
  }
}

const routes = defineType<RouteProperties>({
  type: ROUTE,
  defaults: {
    properties: {
      customDomains: [],
      ruleSets: [],
      supportedProtocols: ['Http', 'Https'],
      patternsToMatch: ['/*'],
      forwardingProtocol: 'MatchRequest',
      linkToDefaultDomain: 'Disabled',
      httpsRedirect: 'Disabled',
      enabledState: 'Enabled',
    },
  },
  lookupKeys: (route: Route): string[] => (combinationsOf(route) ?? []).map(combinationKey),
  shape: ({ resource }: Write<RouteProperties>): void =>
    fillEachItem(resource.properties, { customDomains: { isActive: true } }),
  check: checkRoute,
})

function checkOriginOverrides({ cloud, resource }: Write): void {
  for (const { target } of referencesOf(resource)) {
    if (same(lastSegment(idOf(target).type), 'originGroups')) requireEnabledOrigin(cloud, target)
  }
}

const rules = defineType({
  type: RULE,
  defaults: { properties: { conditions: [], actions: [], matchProcessingBehavior: 'Continue' } },
  check: checkOriginOverrides,
})

/** In batch mode a rule set holds its rules in its own body. */
const ruleSets = defineType({ type: RULE_SET, check: checkOriginOverrides })

export const routesAndRules: Service = {
  rules: [routeRules],
  types: [
    routes,
    frontDoorPart(ROUTE, 'endpointName'),
    ruleSets,
    frontDoorPart(RULE_SET),
    rules,
    frontDoorPart(RULE, 'ruleSetName'),
  ],
}
