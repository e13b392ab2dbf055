import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify'
import { UserError, unknownName } from '../common/user-error.ts'
import type { Certificates } from '../edge/certificates.ts'
import type { Engine } from '../engine/engine.ts'
import { explainMismatch, sendError, withStatus } from './errors.ts'
import { parseJsonBody } from './json-body.ts'
import { addDashboardRoutes } from './routes/dashboard.ts'
import { addInspectionRoutes } from './routes/inspection.ts'
import { addScenarioRoutes } from './routes/scenarios.ts'
import { addServerRoutes } from './routes/server.ts'
import { addSnapshotRoutes } from './routes/snapshot.ts'
import { addStateRoutes } from './routes/state.ts'

export interface Controlled {
  readonly engine: Engine
  readonly certificates: Certificates
}

export const CONTROL_PREFIX = '/_fauxzure'
const METHODS = ['GET', 'PUT', 'POST', 'DELETE'] as const

/** Names the methods that the path does take, or else the nearest route. */
function refuseRoute(routes: readonly string[], { method, url, server }: FastifyRequest, reply: FastifyReply): never {
  const [path = ''] = url.split('?')
  const allowed = METHODS.filter((other) => server.findRoute({ method: other, url: path })).join(', ')
  if (!allowed) throw withStatus(404, unknownName('route', `${method} ${path}`, routes))
  reply.header('allow', allowed)
  throw withStatus(405, new UserError(`${path} takes ${allowed}, and not ${method}.`))
}

/** The control API. `prepare` runs before any route is added, as Swagger needs. */
export async function controlApp(
  controlled: Controlled,
  prepare?: (app: FastifyInstance) => Promise<void>,
): Promise<FastifyInstance> {
  const app = Fastify({
    // A misspelled `subscription` must not be dropped: a reset would then reach every job's resources.
    ajv: { customOptions: { removeAdditional: false } },
    schemaErrorFormatter: explainMismatch,
    frameworkErrors: sendError,
    routerOptions: { maxParamLength: 1024, ignoreTrailingSlash: true },
  })
  const routes: string[] = []
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('*', { parseAs: 'buffer' }, parseJsonBody)
  // Response schemas describe. They must not filter out what the engine adds.
  app.setSerializerCompiler(() => JSON.stringify)
  app.setErrorHandler(sendError)
  app.addHook('onRoute', ({ method, url }) => void routes.push(`${method} ${url}`))
  app.addHook('onRequest', async (request, reply) => {
    // No route heeds it, and Fastify would refuse one that is malformed.
    delete request.headers['content-type']
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', 'x-frame-options': 'DENY' })
  })
  app.setNotFoundHandler((request, reply) => refuseRoute(routes, request, reply))
  await prepare?.(app)
  app.register(
    async (api) => {
      addServerRoutes(api, controlled)
      addDashboardRoutes(api)
      addScenarioRoutes(api, controlled.engine)
      addInspectionRoutes(api, controlled.engine)
      addStateRoutes(api, controlled.engine)
      addSnapshotRoutes(api, controlled.engine)
    },
    { prefix: CONTROL_PREFIX },
  )
  await app.ready()
  return app
}
