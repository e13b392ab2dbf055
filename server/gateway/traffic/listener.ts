// The way between a socket and the gateways, and into the request log.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { ArmError } from '../../arm/errors.ts'
import { headerText } from '../../common/http.ts'
import { endToEndHeaders } from '../../edge/forwarding.ts'
import { JSON_TYPE, refusalBody } from '../../edge/refusals.ts'
import type { Destination, Listener } from '../../edge/router.ts'
import { apiManagement } from '../apim/gateway.ts'
import { applicationGateway } from '../application-gateway/gateway.ts'
import { frontDoor } from '../front-door/gateway.ts'
import type { GatewayOptions } from '../index.ts'
import type { Directory } from '../routing/directory.ts'
import type { Gateway, GatewayKind } from '../routing/kinds.ts'
import { GatewayFailure, unsupported } from './failures.ts'
import { Journey } from './journey.ts'
import { type Call, InvalidHeader, type Reply, replyWith, splitTarget, withoutDotSegments } from './messages.ts'
import { type Compile, Network } from './network.ts'

const MAX_LOGGED_URL_LENGTH = 2000

const COMPILERS: Readonly<Record<GatewayKind, Compile>> = {
  'api-management': apiManagement,
  'application-gateway': applicationGateway,
  'classic-front-door': frontDoor,
  'front-door': frontDoor,
}

function callOf(request: IncomingMessage, destination: Destination): Call {
  const { headers, socket, method = 'GET', url = '/' } = request
  const { hostname, tunnel, origin } = destination
  if (headers.upgrade?.toLowerCase() === 'websocket') throw unsupported('WebSocket connections through a gateway')
  if (!url.startsWith('/')) throw new GatewayFailure(400, 'BadRequest', 'The request does not name a path.')
  const [path, query] = splitTarget(url)
  const hasBody = Number(headers['content-length']) > 0 || headers['transfer-encoding'] !== undefined
  return {
    method,
    scheme: origin.startsWith('https') ? 'https' : 'http',
    hostname,
    address: (tunnel ?? destination).hostname,
    port: (tunnel ?? destination).port,
    path: withoutDotSegments(path),
    query,
    headers: endToEndHeaders(headers),
    body: hasBody ? request : undefined,
    clientIp: socket.remoteAddress?.replace(/^::ffff:/, '') ?? '127.0.0.1',
    clientPort: socket.remotePort ?? 0,
    isDirect: tunnel === undefined,
  }
}

function failureOf(error: unknown): GatewayFailure {
  if (error instanceof GatewayFailure) return error
  if (error instanceof InvalidHeader) return new GatewayFailure(500, 'InvalidHeader', error.message)
  return new GatewayFailure(422, 'FauxzureInternalError', `Fauxzure failed on this call: ${String(error)}`)
}

function send(response: ServerResponse, { status, reason, headers, body }: Reply, method: string | undefined): void {
  const isStream = body !== undefined && !Buffer.isBuffer(body)
  if (status === 204 || status === 304) delete headers['content-length']
  else if (!isStream && !(method === 'HEAD' && !body?.length)) headers['content-length'] = String(body?.length ?? 0)
  if (reason) response.statusMessage = headerText(reason)
  response.writeHead(status, headers)
  if (!isStream) {
    response.end(body)
    return
  }
  // Most answers have arrived whole by now, and one write costs far less than a pipe.
  if (headers['content-length'] === String(body.readableLength)) {
    response.end(body.read())
    body.resume()
    return
  }
  // A caller that waits for events needs the headers before the first of them.
  if (headers['content-length'] === undefined && body.readableLength === 0) response.flushHeaders()
  if (body.errored) response.destroy()
  else body.on('error', () => response.destroy()).pipe(response)
}

export function gatewayListener(options: GatewayOptions, directory: Directory): Listener {
  const { requests } = options.engine
  const network = new Network(options, directory, (gateway, own) => COMPILERS[gateway.kind](gateway, own))

  async function serve(request: IncomingMessage, response: ServerResponse, destination: Destination): Promise<void> {
    const entry = requests.open()
    const journey = new Journey(destination.isFromLoopback)
    // A back end's stream that has just been read to its end needs a moment to close, and aborting it costs an error.
    response.once('close', () => setImmediate(() => journey.end()))
    const gateway: Gateway | undefined =
      directory.gatewaysAt((destination.tunnel ?? destination).hostname)[0] ??
      directory.gatewaysAt(destination.hostname)[0]
    let reply: Reply | undefined
    let failure: ArmError | undefined
    try {
      reply = gateway && (await network.enter(gateway, callOf(request, destination), journey))
    } catch (error) {
      const { status, code, message } = failureOf(error)
      failure = new ArmError(status, code, journey.mask(message))
      journey.note(message)
      if (!journey.aborted) reply = replyWith(status, JSON_TYPE, JSON.stringify(refusalBody(code, failure.message)))
    }
    const { notModelled } = journey
    entry.close({
      method: request.method ?? '',
      url: journey.mask(destination.origin + request.url).slice(0, MAX_LOGGED_URL_LENGTH),
      status: reply?.status ?? 0,
      id: gateway?.id,
      type: gateway?.id.type,
      notModelled,
      failure,
      trace: journey.trace(),
    })
    if (!reply) {
      response.destroy()
      return
    }
    if (notModelled.length > 0) reply.headers['x-fauxzure-not-modelled'] = headerText(notModelled.join(', '))
    // The rest of a body that was given up half way would be read as the next request.
    if (!request.complete && request.readableDidRead) reply.headers.connection = 'close'
    send(response, reply, request.method)
  }

  return (request: IncomingMessage, response: ServerResponse, destination: Destination): void => {
    serve(request, response, destination).catch(() => response.destroy())
  }
}
