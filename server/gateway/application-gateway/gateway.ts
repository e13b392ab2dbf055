import { STATUS_CODES } from 'node:http'
import type { Cloud } from '../../arm/cloud.ts'
import type { Part } from '../../services/network/delivery/application-gateway/model.ts'
import {
  type Action,
  type Pool,
  type Redirect,
  type Site,
  schemeOf,
  sitesOf,
  takesHost,
} from '../routing/application-gateway.ts'
import type { Gateway } from '../routing/kinds.ts'
import { hostWithPort, matchPath, rebase } from '../routing/routes.ts'
import { BackendFailure } from '../traffic/failures.ts'
import type { Journey } from '../traffic/journey.ts'
import {
  appendForwardedFor,
  type Call,
  cookieOf,
  type Reply,
  redirectTo,
  replyWith,
  setHeader,
  unescapeUrl,
  withQuery,
} from '../traffic/messages.ts'
import type { Network, Serve } from '../traffic/network.ts'
import { randomFor } from '../traffic/random.ts'
import { Rotation } from '../traffic/rotation.ts'
import { affinityCookieOf, affinityMark, keepAffinity } from './affinity.ts'
import { Rewriter } from './rewrites.ts'

const SERVER = 'Microsoft-Azure-Application-Gateway/v2'
const MAX_REROUTES = 10
const ESCAPED_CHARACTER = /%[\da-f]{2}(?:%[89ab][\da-f])*|./gi

function errorPage(status: number): Reply {
  const title = `${status} ${STATUS_CODES[status]}`
  const body = `<body>\r\n<center><h1>${title}</h1></center>\r\n<hr><center>${SERVER}</center>\r\n</body>`
  const page = `<html>\r\n<head><title>${title}</title></head>\r\n${body}\r\n</html>\r\n`
  return replyWith(status, 'text/html', page, { server: SERVER })
}

function redirect({ type, url = '', listener, includesPath, includesQuery }: Redirect, call: Call): Reply {
  const host = listener?.hosts.find((name) => !/[*?]/.test(name))
  const hostname = listener && host && !takesHost(listener, call.hostname) ? host : call.hostname
  const base = listener ? `${listener.scheme}://${hostWithPort(listener.scheme, hostname, listener.port)}` : url
  const location = includesPath ? base.replace(/\/$/, '') + call.path : base
  const query = includesQuery && call.query ? `${location.includes('?') ? '&' : '?'}${call.query}` : ''
  const reply = redirectTo(type, location + query)
  reply.headers.server = SERVER
  return reply
}

/** How long the first `length` characters of an unescaped path are as they were sent. */
function escapedLength(path: string, length: number): number {
  if (!path.includes('%')) return length
  let unescaped = 0
  for (const { 0: character, index } of path.matchAll(ESCAPED_CHARACTER)) {
    if (unescaped >= length) return index
    unescaped += unescapeUrl(character).length
  }
  return path.length
}

/** The first path rule that matches wins, even where a later one is more exact. */
function routePath(site: Site, path: string, journey: Journey): { action: Action; fixedLength: number } {
  const lowered = unescapeUrl(path).toLowerCase()
  for (const { name, patterns, action } of site.paths) {
    const fixedLength = patterns.map((pattern) => matchPath(pattern, lowered)).find((length) => length >= 0)
    if (fixedLength === undefined) continue
    journey.note(`path rule ${name}`)
    return { action, fixedLength: escapedLength(path, fixedLength) }
  }
  return { action: site.action, fixedLength: 0 }
}

function addForwardingHeaders(call: Call, cloud: Cloud): void {
  const { headers } = call
  appendForwardedFor(call, `${call.clientIp}:${call.clientPort}`)
  headers['x-forwarded-proto'] = call.scheme
  headers['x-forwarded-port'] = String(call.port)
  headers['x-original-host'] = headers.host
  headers['x-original-url'] = withQuery(call.path, call.query)
  headers['x-appgw-trace-id'] = randomFor(cloud, call).hex(32)
}

class ApplicationGateway {
  private readonly sites: Site[]
  private readonly rotation = new Rotation()

  constructor(
    { id }: Gateway,
    private readonly network: Network,
  ) {
    this.sites = sitesOf(network.engine.cloud, id.id)
  }

  async serve(call: Call, journey: Journey): Promise<Reply | undefined> {
    const atAddress = this.sites.filter(({ listener }) => listener.addresses.includes(call.address))
    const reachable = atAddress.length > 0 ? atAddress : this.sites
    const onScheme = reachable.filter(({ listener }) => listener.scheme === call.scheme)
    const onPort = onScheme.filter(({ listener }) => listener.port === call.port)
    const site = (call.isDirect ? [...onPort, ...onScheme, ...reachable] : onPort).find(({ listener }) =>
      takesHost(listener, call.hostname),
    )
    if (site) return this.serveSite(site, { ...call, scheme: site.listener.scheme, port: site.listener.port }, journey)
    const isOpen = reachable.some(({ listener }) => call.isDirect || listener.port === call.port)
    journey.note(`no listener for ${call.scheme}://${call.hostname}:${call.port}`)
    return isOpen ? errorPage(onPort.length > 0 || call.isDirect ? 404 : 400) : undefined
  }

  private async serveSite(site: Site, call: Call, journey: Journey): Promise<Reply> {
    journey.note(`listener ${site.listener.name}`)
    journey.note(`rule ${site.rule}`)
    const rewriter = new Rewriter(call, journey)
    addForwardingHeaders(call, this.network.engine.cloud)
    for (let round = 0; round <= MAX_REROUTES; round++) {
      const { path } = call
      const { action, fixedLength } = routePath(site, path, journey)
      if (site.listener.hasFirewall || action.hasFirewall) journey.noteNotModelled('the web application firewall')
      if (action.redirect) {
        journey.note(`redirect ${action.redirect.name}`)
        return redirect(action.redirect, call)
      }
      if (rewriter.rewriteRequest(action.rewrites).reroutes) continue
      const reply = await this.forward(site, action, call, call.path === path ? fixedLength : 0, journey)
      rewriter.rewriteReply(reply)
      return reply
    }
    journey.note('the rewrites keep evaluating the path map again')
    return errorPage(500)
  }

  private async forward(site: Site, action: Action, call: Call, fixedLength: number, journey: Journey): Promise<Reply> {
    const { pool, settings } = action
    journey.note(`pool ${pool?.name}, settings ${settings?.name}`)
    const hostname = pool && settings && this.chooseHost(pool, settings, call)
    if (!hostname) {
      journey.note(`no healthy back end among: ${pool?.hosts.join(', ') || 'none, since the pool is empty'}`)
      return errorPage(502)
    }
    const { port = 80, path: base, hostName, pickHostNameFromBackendAddress, requestTimeout } = settings.properties
    const host = pickHostNameFromBackendAddress ? hostname : hostName
    const headers = { ...call.headers }
    if (host && headers.host === headers['x-original-host']) setHeader(headers, 'host', [host])
    const request = {
      ...call,
      headers,
      scheme: schemeOf(settings),
      hostname,
      port,
      path: base ? rebase(call.path, fixedLength, String(base)) : call.path,
      clientIp: site.listener.addresses[0] ?? call.clientIp,
      timeoutSeconds: Number(requestTimeout) || 30,
    }
    try {
      const reply = await this.network.send(request, journey)
      keepAffinity(settings, hostname, call, reply)
      return reply
    } catch (error) {
      if (error instanceof BackendFailure) return errorPage(error.isTimeout ? 504 : 502)
      throw error
    }
  }

  private chooseHost({ name, hosts }: Pool, settings: Part, { headers }: Call): string | undefined {
    const healthy = hosts.filter((host) => this.network.canReach(host))
    const cookie = affinityCookieOf(settings)
    const mark = cookie && cookieOf(headers, cookie)
    const sticky = mark ? healthy.find((host) => affinityMark(host) === mark) : undefined
    return (
      sticky ??
      this.rotation.next(
        healthy,
        (host) => `${name}/${host}`,
        () => 1,
      )
    )
  }
}

export function applicationGateway(gateway: Gateway, network: Network): Serve {
  const compiled = new ApplicationGateway(gateway, network)
  return (call: Call, journey: Journey): Promise<Reply | undefined> => compiled.serve(call, journey)
}
