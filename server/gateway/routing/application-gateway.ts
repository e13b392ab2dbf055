// An Application Gateway's parts, joined into the sites that it serves.
import type { Cloud } from '../../arm/cloud.ts'
import { same } from '../../arm/ids.ts'
import { fieldOf, type JsonObject, valueAt } from '../../common/json.ts'
import {
  type GatewayProperties,
  hostNamesOf,
  type Part,
  type PartProperties,
  partsOf,
} from '../../services/network/delivery/application-gateway/model.ts'
import type { PublicIpProperties } from '../../services/network/public-addresses.ts'
import { matchesHost, type Scheme } from './routes.ts'

export interface Pool {
  readonly name: string
  readonly hosts: readonly string[]
  /** The hosts that were given as such. The rest are those of network interfaces, which come and go. */
  readonly listed: readonly string[]
}

export interface Redirect {
  readonly name: string
  readonly type: string
  readonly url: string | undefined
  readonly listener: Listener | undefined
  readonly includesPath: boolean
  readonly includesQuery: boolean
}

/** What a rule, a path rule or the default of a path map does. */
export interface Action {
  readonly pool: Pool | undefined
  readonly settings: Part | undefined
  readonly redirect: Redirect | undefined
  readonly rewrites: Part | undefined
  readonly hasFirewall: boolean
}

export interface Listener {
  readonly name: string
  readonly scheme: Scheme
  readonly port: number
  /** The addresses and the DNS name of its front end. */
  readonly addresses: readonly string[]
  /** Empty if it takes every host. */
  readonly hosts: readonly string[]
  readonly hasFirewall: boolean
}

export interface PathRule {
  readonly name: string
  /** In lower case. */
  readonly patterns: readonly string[]
  readonly action: Action
}

export interface Site {
  readonly rule: string
  readonly listener: Listener
  readonly paths: readonly PathRule[]
  readonly action: Action
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)
export const schemeOf = (part: Part | undefined): Scheme =>
  same(part?.properties.protocol, 'Https') ? 'https' : 'http'

class Compiler {
  private readonly pools = new Map<Part, Pool>()
  private readonly pathRules = new Map<Part, PathRule[]>()

  constructor(
    private readonly cloud: Cloud,
    private readonly hasFirewall: boolean,
  ) {}

  site(rule: Part): Site[] {
    const listener = this.listener(this.linked(rule, 'httpListener'))
    if (!listener) return []
    const map = same(rule.properties.ruleType, 'PathBasedRouting') ? this.linked(rule, 'urlPathMap') : undefined
    if (!map) return [{ rule: rule.name, listener, paths: [], action: this.action(rule) }]
    const paths =
      this.pathRules.get(map) ??
      partsOf(this.cloud, map.id, 'pathRules').map((pathRule) => ({
        name: pathRule.name,
        patterns: (pathRule.properties.paths ?? []).map((path) => path.toLowerCase()),
        action: this.action(pathRule),
      }))
    this.pathRules.set(map, paths)
    return [{ rule: rule.name, listener, paths, action: this.action(map, 'default') }]
  }

  private linked(part: Part | undefined, field: string): Part | undefined {
    return this.cloud.get<PartProperties>(textOf(valueAt(fieldOf((part?.properties ?? {}) as JsonObject, field), 'id')))
  }

  private listener(part: Part | undefined): Listener | undefined {
    if (!part) return undefined
    const frontEnd = this.linked(part, 'frontendIPConfiguration')
    const { ipAddress, dnsSettings }: PublicIpProperties = this.linked(frontEnd, 'publicIPAddress')?.properties ?? {}
    return {
      name: part.name,
      scheme: schemeOf(part),
      port: this.linked(part, 'frontendPort')?.properties.port ?? 80,
      addresses: [ipAddress, dnsSettings?.fqdn, frontEnd?.properties.privateIPAddress].flatMap(
        (address) => textOf(address)?.toLowerCase() ?? [],
      ),
      hosts: hostNamesOf(part),
      hasFirewall: this.hasFirewall || part.properties.firewallPolicy !== undefined,
    }
  }

  private pool(part: Part): Pool {
    const known = this.pools.get(part)
    if (known) return known
    const listed = (part.properties.backendAddresses ?? []).flatMap(
      ({ fqdn, ipAddress }) => textOf(fqdn || ipAddress)?.toLowerCase() ?? [],
    )
    const members = this.cloud
      .referrers(part.id)
      .filter(({ path }) => /applicationGatewayBackendAddressPools/i.test(path))
      .map(({ source }) => textOf(source.properties.privateIPAddress) ?? source.name.toLowerCase())
    const pool = { name: part.name, listed, hosts: [...listed, ...members] }
    this.pools.set(part, pool)
    return pool
  }

  private action(part: Part, prefix = ''): Action {
    const [pool, settings, redirect, rewrites] = [
      'backendAddressPool',
      'backendHttpSettings',
      'redirectConfiguration',
      'rewriteRuleSet',
    ].map((field) => this.linked(part, prefix + field))
    return {
      pool: pool && this.pool(pool),
      settings,
      rewrites,
      hasFirewall: part.properties.firewallPolicy !== undefined,
      redirect: redirect && {
        name: redirect.name,
        type: String(redirect.properties.redirectType),
        url: textOf(redirect.properties.targetUrl),
        listener: this.listener(this.linked(redirect, 'targetListener')),
        includesPath: redirect.properties.includePath === true,
        includesQuery: redirect.properties.includeQueryString === true,
      },
    }
  }
}

/** In the order in which they are tried: by priority or, without one, those that name a host first. */
export function sitesOf(cloud: Cloud, gatewayId: string): Site[] {
  const gateway = cloud.get<GatewayProperties>(gatewayId)?.properties
  if (!gateway || same(gateway.operationalState, 'Stopped')) return []
  const hasFirewall = gateway.firewallPolicy !== undefined || gateway.webApplicationFirewallConfiguration?.enabled
  const compiler = new Compiler(cloud, hasFirewall === true)
  const rankOf = ({ hosts }: Listener): number => 1e6 + (hosts.length === 0 ? 2 : Number(/[*?]/.test(hosts.join())))
  return partsOf(cloud, gatewayId, 'requestRoutingRules')
    .flatMap((rule) =>
      compiler.site(rule).map((site) => ({ site, rank: rule.properties.priority ?? rankOf(site.listener) })),
    )
    .sort((first, second) => first.rank - second.rank)
    .map(({ site }) => site)
}

export function takesHost({ hosts }: Listener, hostname: string): boolean {
  return hosts.length === 0 || hosts.some((pattern) => matchesHost(pattern, hostname))
}
