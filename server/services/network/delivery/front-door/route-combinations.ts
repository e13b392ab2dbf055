import { azureDocs } from '../../../../arm/door.ts'

/** What a route of Front Door, classic or Standard, matches. */
export interface RouteScope {
  readonly domains: readonly string[]
  readonly protocols: readonly string[]
  readonly patterns: readonly string[]
}

/** The row for what a route's paths may be. */
export const PATH_PATTERN = {
  field: 'properties.patternsToMatch',
  pattern: /^(?=\/)[^*]*(\/\*)?$/,
  message:
    "The path pattern '{value}' is invalid. It must start with '/', and may have '*' only at its end, after a '/'.",
  evidence: [
    azureDocs('articles/frontdoor/front-door-route-matching'),
    'https://github.com/MicrosoftDocs/azure-docs/issues/77250',
  ],
}

export const MAX_ROUTE_COMBINATIONS = 5000

/** Each domain, path and protocol that a route matches, of which no two routes may share one. Undefined past the limit. */
export function routeCombinations({ domains, protocols, patterns }: RouteScope): string[] | undefined {
  if (domains.length * patterns.length > MAX_ROUTE_COMBINATIONS) return undefined
  const schemes = ['Http', 'Https'].filter((scheme) =>
    protocols.some((name) => name.toLowerCase() === scheme.toLowerCase()),
  )
  return domains.flatMap((domain) =>
    patterns.flatMap((pattern) =>
      schemes.map((scheme) => `Domain: ${domain}, Path pattern: ${pattern}, Protocol: ${scheme}`),
    ),
  )
}
