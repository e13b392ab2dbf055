import { STATUS_CODES } from 'node:http'
import { MultiMap } from '../../common/multi-map.ts'
import {
  activeOrigins,
  classicRoutesOf,
  type DoorRoute,
  type Forward,
  type Redirect,
  redirectIn,
  standardRoutesOf,
  stringAt,
} from '../routing/front-door.ts'
import type { Gateway } from '../routing/kinds.ts'
import { matchPath, rebase, type Scheme } from '../routing/routes.ts'
import { BackendFailure } from '../traffic/failures.ts'
import type { Journey } from '../traffic/journey.ts'
import {
  appendForwardedFor,
  type Call,
  type Reply,
  redirectTo,
  replyWith,
  setHeader,
  withQuery,
} from '../traffic/messages.ts'
import type { Network, Serve } from '../traffic/network.ts'
import { randomFor } from '../traffic/random.ts'
import { Rotation } from '../traffic/rotation.ts'
import { applyRules, type DoorRule, type Passage, rulesOf } from './rules.ts'

/** What a back end sees as its caller. It is from a range set aside for documentation. */
const EDGE_ADDRESS = '198.51.100.1'
const TO_HTTPS = redirectIn({ redirectType: 'TemporaryRedirect', redirectProtocol: 'Https' })

function errorPage(status: number): Reply {
  const title = `${status} ${STATUS_CODES[status]}`
  return replyWith(status, 'text/html', `<!DOCTYPE html><title>${title}</title><h1>${title}</h1>`)
}

function schemeFor(protocol: string, { scheme }: Call): Scheme {
  if (/^https/i.test(protocol)) return 'https'
  return /^http/i.test(protocol) ? 'http' : scheme
}

function redirect({ type, protocol, host, path, query, fragment }: Redirect, call: Call): Reply {
  const target = withQuery(path || call.path, query || call.query) + (fragment && `#${fragment}`)
  return redirectTo(type, `${schemeFor(protocol, call)}://${host || call.hostname}${target}`)
}

/** An exact path wins, and then the longest wildcard. */
function bestMatch(routes: Iterable<DoorRoute>, { scheme, path }: Call): [DoorRoute, number] | undefined {
  const lowered = path.toLowerCase()
  let best: [DoorRoute, number] | undefined
  for (const route of routes) {
    for (const pattern of route.protocols.includes(scheme) ? route.patterns : []) {
      const fixedLength = matchPath(pattern, lowered)
      if (pattern === lowered) return [route, fixedLength]
      if (fixedLength > (best?.[1] ?? -1)) best = [route, fixedLength]
    }
  }
  return best
}

class FrontDoor {
  private readonly routesByHost = new MultiMap<DoorRoute>()
  private readonly rules = new Map<DoorRoute, DoorRule[]>()
  private readonly rotation = new Rotation()
  private readonly frontDoorId: string
  private readonly timeoutSeconds: number
  private readonly hasFirewall: boolean

  constructor(
    { kind, id }: Gateway,
    private readonly network: Network,
  ) {
    const { cloud } = network.engine
    const either = (...paths: string[]): string =>
      paths.map((path) => stringAt(cloud.get(id.key)?.properties, path)).join('')
    this.frontDoorId = either('frontDoorId', 'frontdoorId')
    this.timeoutSeconds =
      Number(either('originResponseTimeoutSeconds', 'backendPoolsSettings.sendRecvTimeoutSeconds')) || 30
    this.hasFirewall =
      cloud.children(id.key, 'securityPolicies').length > 0 ||
      cloud.children(id.key, 'FrontendEndpoints').some(({ properties }) => properties.webApplicationFirewallPolicyLink)
    for (const route of (kind === 'front-door' ? standardRoutesOf : classicRoutesOf)(cloud, id.id)) {
      for (const host of route.hosts) this.routesByHost.add(host, route)
    }
  }

  async serve(call: Call, journey: Journey): Promise<Reply> {
    const reference = randomFor(this.network.engine.cloud, call).guid()
    call.headers['x-azure-ref'] = reference
    const reply = await this.route(call, journey)
    reply.headers['x-azure-ref'] = reference
    return reply
  }

  private async route(call: Call, journey: Journey): Promise<Reply> {
    const own = this.routesByHost.get(call.hostname)
    const routes = own.size > 0 ? own : this.routesByHost.get(call.hostname.replace(/^[^.]+/, '*'))
    if (call.isDirect && !bestMatch(routes, call)) call.scheme = call.scheme === 'http' ? 'https' : 'http'
    const [route, fixedLength = 0] = bestMatch(routes, call) ?? []
    if (!route) {
      journey.note('no route matches')
      return errorPage(404)
    }
    journey.note(`route ${route.name}`)
    if (this.hasFirewall) journey.noteNotModelled('the web application firewall')
    if (route.redirectsToHttps && call.scheme === 'http') return redirect(TO_HTTPS, call)
    const rules = this.rules.get(route) ?? route.ruleSets.flatMap((id) => rulesOf(this.network.engine.cloud, id))
    this.rules.set(route, rules)
    const passage: Passage = { call, journey, action: route.action, fixedLength, onReply: [] }
    applyRules(rules, passage)
    const { action } = passage
    const reply = action.kind === 'redirect' ? redirect(action, call) : await this.forward(action, passage)
    for (const change of passage.onReply) change(reply.headers)
    return reply
  }

  private async forward(action: Forward, { call, journey, fixedLength, rewrittenPath }: Passage): Promise<Reply> {
    const origin = this.rotation.next(
      activeOrigins(action.origins, (hostname) => this.network.canReach(hostname)),
      ({ hostname }) => `${action.group}/${hostname}`,
      ({ weight }) => weight,
    )
    journey.note(`origin group ${action.group}`)
    if (!origin) {
      journey.note(`no healthy origin among: ${action.origins.map(({ hostname }) => hostname).join(', ') || 'none'}`)
      return errorPage(action.origins.length > 0 ? 502 : 503)
    }
    const { headers, clientIp } = call
    appendForwardedFor(call, clientIp)
    Object.assign(headers, {
      via: 'HTTP/1.1 Azure',
      'x-azure-clientip': clientIp,
      'x-azure-socketip': clientIp,
      'x-azure-fdid': this.frontDoorId,
      'x-forwarded-host': call.hostname,
      'x-forwarded-proto': call.scheme,
    })
    if (origin.hostHeader) setHeader(headers, 'host', [origin.hostHeader])
    const scheme = schemeFor(action.protocol, call)
    const path = rewrittenPath ?? (action.path ? rebase(call.path, fixedLength, action.path) : call.path)
    const target = { scheme, hostname: origin.hostname, port: origin.ports[scheme], path, clientIp: EDGE_ADDRESS }
    try {
      return await this.network.send({ ...call, ...target, timeoutSeconds: this.timeoutSeconds }, journey)
    } catch (error) {
      if (error instanceof BackendFailure) return errorPage(error.isTimeout ? 504 : 502)
      throw error
    }
  }
}

export function frontDoor(gateway: Gateway, network: Network): Serve {
  const compiled = new FrontDoor(gateway, network)
  return (call: Call, journey: Journey): Promise<Reply> => compiled.serve(call, journey)
}
