import { once, setMaxListeners } from 'node:events'
import { connect } from 'node:net'
import type { Duplex } from 'node:stream'
import { getProxyForUrl } from 'proxy-from-env'
import type { Dispatcher } from 'undici'
import { type Authority, formatAuthority, isLocalName, parseAuthority } from './hosts.ts'

type RequestOptions = Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body' | 'signal' | 'reset'>

/** The emulator's only way out. It goes through the user's own proxy, if they have one. Callers decide what may leave. */
export class Outbound {
  /** The emulator's own port. A shell that ran `fauxzure env` names it as the proxy, which would loop. */
  ownPort = 0
  readonly #dispatchers = new Map<string, Dispatcher>()
  /** A dial that hangs must not keep the process alive once the emulator has closed. */
  readonly #closing = new AbortController()

  constructor() {
    setMaxListeners(0, this.#closing.signal)
  }

  async dial(target: Authority): Promise<Duplex> {
    const authority = formatAuthority(target)
    const proxy = this.#proxyFor(new URL(`https://${authority}`))
    if (!proxy) {
      const { signal } = this.#closing
      const socket = connect({ host: target.hostname, port: target.port, noDelay: true, allowHalfOpen: true, signal })
      await once(socket, 'connect')
      return socket
    }
    const credentials = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64')
    const headers = { host: authority, ...(proxy.username && { 'proxy-authorization': `Basic ${credentials}` }) }
    const direct = await this.#dispatcher(undefined)
    const { statusCode, socket } = await direct.connect({ origin: proxy.origin, path: authority, headers })
    if (statusCode === 200) return socket
    socket.destroy()
    throw new Error(`your proxy ${proxy.host} answered ${statusCode}`)
  }

  /** Sends one request. Redirects are not followed, since they could lead anywhere. */
  async request(url: URL, options: RequestOptions): Promise<Dispatcher.ResponseData> {
    const dispatcher = await this.dispatcherFor(url)
    return dispatcher.request({ ...options, origin: url.origin, path: url.pathname + url.search })
  }

  /** For a caller that sends many requests to one origin. */
  dispatcherFor(url: URL): Promise<Dispatcher> {
    return this.#dispatcher(this.#proxyFor(url))
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()))
  }

  #proxyFor(url: URL): URL | undefined {
    const isLocal = ({ host }: URL): boolean => isLocalName(parseAuthority(host, 0)?.hostname ?? '')
    const address = isLocal(url) ? '' : getProxyForUrl(url.href)
    const proxy = address ? new URL(address) : undefined
    return proxy && isLocal(proxy) && Number(proxy.port) === this.ownPort ? undefined : proxy
  }

  async #dispatcher(proxy: URL | undefined): Promise<Dispatcher> {
    const { Agent, ProxyAgent } = await import('undici')
    const key = proxy?.href ?? ''
    // Callers pass on HTTP/1.1 headers, and rely on a connection of their own for `reset` and for tunnels.
    const options = { allowH2: false }
    const dispatcher =
      this.#dispatchers.get(key) ?? (proxy ? new ProxyAgent({ ...options, uri: key }) : new Agent(options))
    this.#dispatchers.set(key, dispatcher)
    return dispatcher
  }
}
