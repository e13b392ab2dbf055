import type { FastifyInstance } from 'fastify'
import type { Engine } from '../../engine/engine.ts'
import { SNAPSHOT_FORMAT, SNAPSHOT_VERSION } from '../../snapshots/format.ts'
import { exportSnapshot, importSnapshot } from '../../snapshots/transfer.ts'
import { described, fields, integer, json, listOf, number, oneOf, record, SCOPE, type Scope, text } from '../schemas.ts'

const MAX_SNAPSHOT_BYTES = 256 * 2 ** 20
const SNAPSHOT = fields(
  {
    format: oneOf(SNAPSHOT_FORMAT),
    version: { type: 'integer', enum: [SNAPSHOT_VERSION] },
    description: text(),
    advancedSeconds: number('How far the clock was ahead of real time'),
    resources: listOf(
      fields({ resource: json(), hidden: json(), version: text() }, ['resource']),
      'Resources as they were stored',
    ),
    tables: json('State that is no resource, by table and key'),
    create: listOf(
      record({ id: text() }, ['id']),
      'PUT bodies with their ID, which are checked and completed in order',
    ),
  },
  ['format', 'version'],
)
const IMPORTED = record({ resources: integer('How many resources the emulator now holds') })

export function addSnapshotRoutes(app: FastifyInstance, engine: Engine): void {
  const querystring = fields(SCOPE)

  app.get<{ Querystring: Scope }>(
    '/snapshot',
    described('State', 'exportSnapshot', 'The whole cloud, with its secrets', SNAPSHOT, { querystring }),
    ({ query }, reply) =>
      reply.type('application/json').send(`${JSON.stringify(exportSnapshot(engine, query.subscription), null, 2)}\n`),
  )
  const imports = [
    { method: 'PUT', operationId: 'importSnapshot', summary: 'Replace the cloud with a snapshot' },
    { method: 'POST', operationId: 'addSnapshot', summary: 'Add a snapshot to what exists' },
  ]
  for (const { method, operationId, summary } of imports) {
    app.route<{ Querystring: Scope }>({
      method,
      url: '/snapshot',
      bodyLimit: MAX_SNAPSHOT_BYTES,
      ...described('State', operationId, summary, IMPORTED, { querystring, documentedBody: SNAPSHOT }),
      async handler({ body, query }): Promise<{ resources: number }> {
        await importSnapshot(engine, body, { ...query, add: method === 'POST' })
        return { resources: engine.cloud.core.records.table.size }
      },
    })
  }
}
