import { once } from 'node:events'
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { TLSSocket, type TLSSocketOptions } from 'node:tls'
import { UserError } from '../common/user-error.ts'
import type { Certificates } from './certificates.ts'
import { type Authority, CONTROL_PLANE_HOSTS, isLoopbackAddress, parseAuthority } from './hosts.ts'

/** How a request reached the port. */
export interface Connection {
  isFromLoopback: boolean
  isEncrypted: boolean
  /** Where the client asked to go, if it came through CONNECT. */
  tunnel?: Authority
}

export interface PortHandlers {
  onRequest(request: IncomingMessage, response: ServerResponse, connection: Connection): void
  /** Decides a CONNECT. Calling `serve` opens the tunnel and answers what it carries here. */
  onConnect(request: IncomingMessage, socket: Socket, connection: Connection, serve: (tunnel: Authority) => void): void
  onRejectedCertificate(hostname: string): void
}

export interface Port {
  number: number
  close(): Promise<void>
}

export const TUNNEL_OPENED = 'HTTP/1.1 200 Connection established\r\n\r\n'
const TLS_HANDSHAKE_BYTE = 0x16
const FIRST_BYTE_TIMEOUT_MS = 120_000
/** azurerm opens a connection for each request, and leaves it open. Past this many, an answer ends its connection. */
export const MAX_KEPT_CONNECTIONS = 256
// OpenSSL clients send their alert unencrypted in TLS 1.3, which reads here as a bad record.
const REJECTION = /UNKNOWN_CA|BAD_CERTIFICATE|CERTIFICATE_UNKNOWN|DECRYPT_ERROR|BAD_RECORD_MAC/

const NODE_HANDSHAKE_DELAY_MS = 20

/**
 * Node's proxy agents, which the Azure SDK uses, hand over a tunnel just after its TLS greeting. If the answer is there
 * by then, as it can be on loopback, Node takes it for stray data and hangs up. Unlike curl, they name no User-Agent.
 */
function handshakeDelayMs({ headers }: IncomingMessage): number {
  return headers['proxy-connection'] && !headers['user-agent'] ? NODE_HANDSHAKE_DELAY_MS : 0
}

function listenError(error: NodeJS.ErrnoException, host: string, port: number): UserError {
  if (error.code === 'EADDRINUSE')
    return new UserError(`Port ${port} is taken. Choose another with --port, or --port 0 for any free one.`)
  return new UserError(`Cannot listen on ${host}, port ${port} (${error.code}). Check --host and --port.`)
}

/** Opens one port for plain HTTP, TLS and CONNECT. The first byte tells them apart, inside a tunnel too. */
export async function openPort(
  host: string,
  port: number,
  certificates: Certificates,
  handlers: PortHandlers,
): Promise<Port> {
  const connections = new WeakMap<Socket, Connection>()
  const sockets = new Set<Socket>()
  // Clients close idle connections themselves. Doing it here races with their next request.
  const http = createHttpServer({ keepAliveTimeout: 0, maxHeaderSize: 65_536 })

  function serveHttp(socket: Socket, connection: Connection): void {
    connections.set(socket, connection)
    http.emit('connection', socket)
    socket.resume()
  }

  async function serveTls(socket: Socket, connection: Connection, delayMs: number): Promise<void> {
    if (delayMs > 0) await sleep(delayMs)
    if (socket.destroyed) return
    let hostname = connection.tunnel?.hostname ?? 'localhost'
    const secureContext = await certificates.contextFor(hostname)
    const chooseCertificate: TLSSocketOptions['SNICallback'] = (servername, done): void => {
      hostname = parseAuthority(servername, 0)?.hostname ?? hostname
      certificates
        .contextFor(hostname)
        .then((context) => done(null, context === secureContext ? undefined : context), done)
    }
    const secure = new TLSSocket(socket, {
      isServer: true,
      ALPNProtocols: ['http/1.1'],
      secureContext,
      // Asking for the name costs a tenth of a handshake, and a tunnel to the control plane has told it.
      SNICallback: CONTROL_PLANE_HOSTS.has(hostname) ? undefined : chooseCertificate,
    })
    const onError = (error: NodeJS.ErrnoException): void => {
      if (REJECTION.test(error.code ?? '')) handlers.onRejectedCertificate(hostname)
      secure.destroy()
    }
    secure.on('error', onError).on('_tlsError', onError)
    secure.once('end', () => secure.end())
    secure.once('secure', () => serveHttp(secure, { ...connection, isEncrypted: true }))
  }

  function serve(socket: Socket, connection: Connection, delayMs = 0): void {
    const giveUp = (): void => void socket.destroy()
    socket.setTimeout(FIRST_BYTE_TIMEOUT_MS, giveUp).once('end', giveUp)
    socket.once('data', (first: Buffer) => {
      socket.setTimeout(0, giveUp).off('end', giveUp).pause().unshift(first)
      if (first[0] === TLS_HANDSHAKE_BYTE) serveTls(socket, connection, delayMs).catch(giveUp)
      else serveHttp(socket, { ...connection, isEncrypted: false })
    })
    socket.resume()
  }

  const connectionOf = (request: IncomingMessage): Connection => connections.get(request.socket) as Connection
  http.on('request', (request, response) => {
    if (sockets.size > MAX_KEPT_CONNECTIONS) response.shouldKeepAlive = false
    handlers.onRequest(request, response, connectionOf(request))
  })
  http.on('connect', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    const connection = connectionOf(request)
    if (head.length > 0) socket.unshift(head)
    handlers.onConnect(request, socket, connection, (tunnel) => {
      socket.write(TUNNEL_OPENED)
      serve(socket, { ...connection, tunnel }, handshakeDelayMs(request))
    })
  })

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    sockets.add(socket)
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy())
    serve(socket, { isFromLoopback: isLoopbackAddress(socket.remoteAddress ?? ''), isEncrypted: false })
  })
  try {
    await once(server.listen({ host, port }), 'listening')
  } catch (error) {
    throw listenError(error as NodeJS.ErrnoException, host, port)
  }

  return {
    number: (server.address() as AddressInfo).port,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve))
      for (const socket of sockets) socket.destroy()
      await closed
    },
  }
}
