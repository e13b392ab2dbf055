import { randomUUID } from 'node:crypto'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import type { Engine } from '../../engine/engine.ts'
import type { LogQuery } from '../../logs/query.ts'
import type { ResourceFilter } from '../resource-filter.ts'
import { listResources, summariseResources } from '../resources.ts'
import { described, fields, flag, integer, json, listOf, number, oneOf, record, SCOPE, text } from '../schemas.ts'

/** A state may hold hundreds of certificates and keys. */
const MAX_SECRETS_BYTES = 16 * 1024 * 1024
const RESOURCE = record(
  { id: text(), name: text(), type: text(), location: text(), tags: json(), properties: json() },
  ['id'],
)
const REQUEST = record(
  {
    sequence: integer(),
    time: text(),
    method: text(),
    url: text(),
    status: integer('0 for a dropped connection'),
    durationMs: number(),
    subscription: text(),
    resourceId: text(),
    type: text(),
    scenarios: listOf(text(), 'The scenarios that shaped the answer'),
    rule: text('The rule that refused it'),
    error: json('With the details that Terraform hides'),
    retiring: listOf(text(), 'What it wrote that Azure will stop creating within a year'),
    assumed: listOf(text(), 'What it took to exist outside the emulator'),
    notModelled: listOf(text(), 'Types that were stored without a model'),
    sent: json('The body of a write'),
    trace: listOf(text(), 'Its steps through a gateway'),
  },
  ['sequence', 'time', 'method', 'url', 'status', 'scenarios'],
)
const CHANGE = record(
  {
    sequence: integer(),
    time: text(),
    request: integer('The sequence of the request that made it'),
    id: text(),
    type: text(),
    action: oneOf('created', 'updated', 'deleted'),
    differences: listOf(record({ path: text(), kind: oneOf('added', 'removed', 'changed'), before: {}, after: {} })),
  },
  ['sequence', 'time', 'id', 'action', 'differences'],
)

const OUTAGE = record(
  {
    sequence: integer(),
    route: text('What callers ask for'),
    resourceId: text('The gateway that serves it'),
    start: text(),
    end: text('Missing while it lasts'),
    before: text('Where the route led before'),
    during: text('Where it led meanwhile, or why it led nowhere'),
    cause: record({ request: integer('Its sequence in the request log'), id: text('The resource that was written') }),
  },
  ['sequence', 'route', 'start'],
)

export function addInspectionRoutes(app: FastifyInstance, engine: Engine): void {
  const log = {
    querystring: fields({
      ...SCOPE,
      since: integer('Only entries with a higher sequence'),
      limit: { ...integer('Only the newest so many'), minimum: 1 },
    }),
  }
  const resourceQuery = fields({
    ...SCOPE,
    type: text('With * as a wildcard'),
    id: text('With * as a wildcard'),
    summary: flag('Gives `parent` and `references` in place of the properties'),
  })

  const run = randomUUID()

  /** Spares the dashboard's polls from listing thousands of resources while nothing is written. */
  async function skipIfUnchanged(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { operations, store } = engine.cloud.core
    operations.settleDue(engine.cloud)
    const etag = `"${run}-${store.version}"`
    reply.header('etag', etag)
    if (request.headers['if-none-match'] === etag) await reply.code(304).send()
  }

  app.get<{ Querystring: ResourceFilter & { summary?: boolean } }>(
    '/resources',
    {
      ...described('Inspection', 'listResources', 'What exists, with secrets masked', listOf(RESOURCE), {
        querystring: resourceQuery,
      }),
      preHandler: skipIfUnchanged,
    },
    ({ query }) => (query.summary ? summariseResources : listResources)(engine, query),
  )
  const logs = [
    ['requests', 'listRequests', 'What was asked', REQUEST],
    ['changes', 'listChanges', 'What each write changed', CHANGE],
    ['outages', 'listOutages', 'What was unreachable', OUTAGE],
  ] as const
  for (const [name, operationId, summary, entry] of logs) {
    app.get<{ Querystring: LogQuery }>(
      `/${name}`,
      described('Inspection', operationId, summary, listOf(entry), log),
      ({ query }) => engine.secrets.mask(engine[name].list(query)),
    )
  }
  app.post<{ Body: { values: string[] } }>(
    '/secrets',
    {
      ...described('Inspection', 'addSecrets', 'Mask these values in the resources and the logs', record({}), {
        body: fields({ values: listOf(text()) }, ['values']),
      }),
      bodyLimit: MAX_SECRETS_BYTES,
    },
    async ({ body }) => {
      engine.secrets.add(body.values)
      await engine.cloud.core.store.flush()
      return {}
    },
  )
}
