// What lies behind a gateway: the user's own server, another gateway, or the echo. Never the host that is named.

import { isUtf8 } from 'node:buffer'
import { isIP } from 'node:net'
import type { Dispatcher } from 'undici'
import { endToEndHeaders } from '../../edge/forwarding.ts'
import { isAzureHost, isControlPlaneHost, parseAuthority } from '../../edge/hosts.ts'
import { JSON_TYPE } from '../../edge/refusals.ts'
import type { Engine } from '../../engine/engine.ts'
import type { GatewayOptions } from '../index.ts'
import type { Directory } from '../routing/directory.ts'
import type { Gateway } from '../routing/kinds.ts'
import { hostWithPort, isUnreachable, type Scheme } from '../routing/routes.ts'
import { GatewayWatch } from '../routing/watch.ts'
import { BackendFailure, GatewayFailure, limitExceeded } from './failures.ts'
import type { Journey } from './journey.ts'
import {
  bufferBody,
  type Call,
  escapeUrl,
  type Message,
  type Reply,
  replyWith,
  withoutDotSegments,
  withQuery,
} from './messages.ts'

/** A request as a gateway sends it on. Its headers have the Host. */
export interface Outgoing extends Message, Pick<Call, 'method' | 'path' | 'query' | 'clientIp'> {
  readonly scheme: Scheme
  readonly hostname: string
  readonly port: number
  readonly timeoutSeconds: number
}

/** Answers a call. Undefined where nothing listens. */
export type Serve = (call: Call, journey: Journey) => Promise<Reply | undefined>
export type Compile = (gateway: Gateway, network: Network) => Serve

const MAX_HOPS = 8

async function echo(request: Outgoing, url: string): Promise<Reply> {
  const { method, hostname, headers } = request
  const bytes = (await bufferBody(request)) ?? Buffer.alloc(0)
  const body = isUtf8(bytes) ? { body: bytes.toString() } : { body: bytes.toString('base64'), bodyEncoding: 'base64' }
  const text = JSON.stringify({ backend: hostname, url, method, headers, ...body })
  return replyWith(200, JSON_TYPE, text, { 'x-fauxzure-echo': hostname })
}

export class Network {
  readonly engine: Engine
  private readonly dispatchers = new Map<URL, Promise<Dispatcher>>()

  constructor(
    private readonly options: GatewayOptions,
    private readonly directory: Directory,
    private readonly compile: Compile,
  ) {
    this.engine = options.engine
  }

  canReach(hostname: string): boolean {
    return this.options.backends.has(hostname) || !isUnreachable(hostname)
  }

  async enter(gateway: Gateway, call: Call, journey: Journey): Promise<Reply | undefined> {
    if (journey.gateways.length >= MAX_HOPS)
      throw limitExceeded(`it went through ${MAX_HOPS} gateways, as in a loop`, 508)
    journey.note(`${gateway.kind} ${gateway.id.name}`)
    journey.gateways.push(gateway)
    try {
      return await this.engine.watcher(GatewayWatch).compiledFor(gateway, () => this.compile(gateway, this))(
        call,
        journey,
      )
    } finally {
      journey.gateways.pop()
    }
  }

  /** Throws a `BackendFailure` if there is no answer. */
  async send(request: Outgoing, journey: Journey): Promise<Reply> {
    const { scheme, hostname, port, method, body, headers } = request
    request.path = withoutDotSegments(escapeUrl(request.path).replace(/[#?]/g, encodeURIComponent))
    request.query = escapeUrl(request.query)
    const url = `${scheme}://${hostWithPort(scheme, hostname, port)}${withQuery(request.path, request.query)}`
    if (Buffer.isBuffer(body)) headers['content-length'] = String(body.length)
    else if (!body) delete headers['content-length']
    const noteDestination = (answerer: string): void => journey.note(`to ${method} ${url} (${answerer})`)

    const mapped = this.options.backends.get(hostname)
    if (mapped) {
      noteDestination(`mapped to ${mapped.origin}`)
      return this.forward(request, mapped, journey)
    }
    if (isUnreachable(hostname)) {
      noteDestination('unreachable')
      throw new BackendFailure(`Unable to connect to the remote server ${hostname}.`)
    }
    const gateway = this.gatewayBehind(hostname, journey)
    const isSignIn = hostname.startsWith('login.') && isControlPlaneHost(hostname)
    noteDestination(gateway || isSignIn ? 'emulated' : 'echo')
    if (gateway) return this.hop(gateway, request, journey)
    return isSignIn ? this.signIn(request, url) : echo(request, url)
  }

  /** A custom domain that a gateway on the way has too means another server, as it does with split DNS. */
  private gatewayBehind(hostname: string, { gateways }: Journey): Gateway | undefined {
    const found = this.directory.gatewaysBehind(gateways.at(-1) as Gateway, hostname)
    const fresh = found.find(({ id }) => !gateways.some((passed) => passed.id.key === id.key))
    return fresh ?? (isAzureHost(hostname) || isIP(hostname) ? found[0] : undefined)
  }

  private async hop(gateway: Gateway, request: Outgoing, journey: Journey): Promise<Reply> {
    const address = request.hostname
    const hostname = parseAuthority(String(request.headers.host), 0)?.hostname ?? address
    const reply = await this.enter(gateway, { ...request, hostname, address, clientPort: 0, isDirect: false }, journey)
    if (!reply) throw new BackendFailure(`Unable to connect to the remote server ${address}.`)
    return reply
  }

  private async signIn(request: Outgoing, url: string): Promise<Reply> {
    const content = await bufferBody(request)
    const body = content?.length && !/^(GET|HEAD)$/.test(request.method) ? content : null
    const headers = { 'content-type': String(request.headers['content-type'] ?? 'text/plain') }
    const answer = await this.options.signIn(new Request(url, { method: request.method, headers, body }))
    return replyWith(answer.status, answer.headers.get('content-type') ?? undefined, await answer.text())
  }

  private async forward(request: Outgoing, backend: URL, journey: Journey): Promise<Reply> {
    if (!journey.isFromLoopback) {
      const message = `Fauxzure forwards nothing for other machines, so it did not call the back end ${request.hostname}.`
      throw new GatewayFailure(403, 'HostNotAllowed', message)
    }
    const dispatcher = this.dispatchers.get(backend) ?? this.options.outbound.dispatcherFor(backend)
    this.dispatchers.set(backend, dispatcher)
    const options = {
      origin: backend.origin,
      path: withQuery(backend.pathname.replace(/\/$/, '') + request.path, request.query),
      method: request.method,
      headers: request.headers,
      body: request.body ?? null,
      signal: journey.signal,
      headersTimeout: Math.max(request.timeoutSeconds * 1000, 1),
      bodyTimeout: 0,
      // The Host is the one that Azure would send, but the certificate is that of the user's server.
      servername: backend.protocol === 'https:' && !isIP(backend.hostname) ? backend.hostname : undefined,
    }
    try {
      const { statusCode, headers, body } = await (await dispatcher).request(options)
      // An answer that a policy drops is aborted when the journey ends.
      body.on('error', () => undefined)
      return { status: statusCode, headers: endToEndHeaders(headers), body }
    } catch (error) {
      const { code = 'aborted' } = error as NodeJS.ErrnoException
      journey.note(`no answer from ${backend.origin}: ${code}`)
      const isTimeout = code === 'UND_ERR_HEADERS_TIMEOUT'
      throw new BackendFailure(`The back end ${request.hostname} gave no answer (${code}).`, isTimeout)
    }
  }
}
