import type { IncomingMessage, ServerResponse } from 'node:http'
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify'
import { notImplemented } from '../arm/errors.ts'
import { type Answer, type HttpRequest, jsonText } from '../common/http.ts'
import type { Engine } from '../engine/engine.ts'
import { ORIGIN, originOf } from './azure-request.ts'
import { addGraphRoutes } from './graph.ts'
import { addMetadataRoute } from './metadata.ts'
import { JSON_TYPE, letSenderFinish, refusalBody } from './refusals.ts'
import type { Destination, Listener } from './router.ts'
import { addSignInRoutes } from './sign-in.ts'

type Answerer = (request: HttpRequest) => Promise<Answer>

const MEGABYTE = 2 ** 20
const MAX_CONTROL_PLANE_BYTES = 16 * MEGABYTE
const MAX_DATA_PLANE_BYTES = 256 * MEGABYTE
const NOT_RESOURCE_MANAGER = /^https?:\/\/([\w-]+\.)*(login|graph|microsoftgraph)\.[\w-]+\.\w/i

/** Clients retry most 5xx until their timeout, so the emulator's own failures are given as 4xx. */
function sendFailure(error: FastifyError, _request: FastifyRequest, reply: FastifyReply): void {
  const status = error.statusCode ?? 422
  const code = { 413: 'RequestEntityTooLarge', 422: 'FauxzureInternalError' }[status] ?? 'BadRequest'
  const message =
    status === 413 ? `The request body is over ${reply.request.routeOptions.bodyLimit} bytes.` : error.message
  letSenderFinish(reply)
  reply.code(status).send(refusalBody(code, message))
}

function send(reply: FastifyReply, result: Answer): void {
  if (result.drop) {
    reply.hijack().raw.destroy()
    return
  }
  const text = jsonText(result)
  if (text !== undefined) reply.header('content-type', JSON_TYPE)
  reply
    .code(result.status)
    .headers(result.headers)
    .send(text ?? result.body)
}

/** No route here has a schema. Saying so spares start-up the loading of Fastify's own compilers. */
function noSchemas(): never {
  throw new Error('These routes take no schema')
}

/** An app that hands the bytes of every request without a route of its own to `answerer`. */
function createApp(bodyLimit: number, answerer: Answerer): FastifyInstance {
  const app = Fastify({
    bodyLimit,
    exposeHeadRoutes: false,
    frameworkErrors: sendFailure,
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    routerOptions: {
      caseSensitive: false,
      ignoreDuplicateSlashes: true,
      maxParamLength: 4096,
      querystringParser: () => ({}),
    },
  })
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body))
  app.setErrorHandler(sendFailure)
  app.addHttpMethod('MERGE', { hasBody: true })
  // Given a promise, Fastify would watch the response's stream, which costs a tenth of a read.
  app.all('/*', (request, reply) => {
    const { method, url, headers } = request.raw as HttpRequest & IncomingMessage
    answerer({ method, origin: originOf(request), url, headers, body: request.body as Buffer | undefined })
      .then((result) => send(reply, result))
      .catch((error: unknown) => void reply.send(error))
  })
  return app
}

/** For a host that no service answers. It is logged like any request, so that `check` and the dashboard show it. */
async function refuseUnknown({ requests }: Engine, { method, origin, url }: HttpRequest): Promise<Answer> {
  const failure = notImplemented(`${method} ${origin}${url.split('?')[0]}`)
  const { status, code, message } = failure
  requests.open().close({ method, url: origin + url, status, failure })
  return { status, headers: {}, body: refusalBody(code, message) }
}

/** Resource Manager, sign-in, metadata and Graph. Their paths do not clash, so one host can serve them all. */
export async function controlPlaneApp(engine: Engine): Promise<FastifyInstance> {
  const app = createApp(MAX_CONTROL_PLANE_BYTES, (request) =>
    NOT_RESOURCE_MANAGER.test(request.origin) ? refuseUnknown(engine, request) : engine.handle(request),
  )
  addSignInRoutes(app)
  addMetadataRoute(app)
  addGraphRoutes(app)
  await app.ready()
  return app
}

/** The services' own hosts, such as a key vault's. */
export async function dataPlaneApp(engine: Engine): Promise<FastifyInstance> {
  const app = createApp(MAX_DATA_PLANE_BYTES, (request) => {
    const answerer = engine.dataPlaneFor(new URL(request.origin).hostname)
    return answerer ? answerer(request) : refuseUnknown(engine, request)
  })
  await app.ready()
  return app
}

export function listenerFor(app: FastifyInstance): Listener {
  return (
    request: IncomingMessage & { [ORIGIN]?: string },
    response: ServerResponse,
    { origin }: Destination,
  ): void => {
    request[ORIGIN] = origin
    app.routing(request, response)
  }
}
