import type { FastifyInstance } from 'fastify'
import { UserError } from '../../common/user-error.ts'
import type { Engine } from '../../engine/engine.ts'
import { checkKeys } from '../../scenario-engine/settings.ts'
import { advanceClock, readClock } from '../clock.ts'
import { described, fields, number, record, SCOPE, type Scope, text } from '../schemas.ts'

const CLOCK = record(
  { now: text("The emulator's time"), advancedSeconds: number('How far it is ahead of real time') },
  ['now'],
)

export function addStateRoutes(app: FastifyInstance, engine: Engine): void {
  const querystring = fields(SCOPE)

  app.post<{ Querystring: Scope }>(
    '/reset',
    described(
      'State',
      'reset',
      'Return resources, scenarios, logs and the clock to how they were at start-up',
      record({}),
      { querystring },
    ),
    async ({ query, body }) => {
      // A subscription in the body would otherwise be passed over, and everything would be reset.
      if (JSON.stringify(body ?? {}) !== '{}')
        throw new UserError('A reset takes no body. To limit it, add ?subscription=ID.')
      await engine.reset(query.subscription)
      return {}
    },
  )
  app.get('/clock', described('State', 'getClock', "The emulator's time", CLOCK), () => readClock(engine))
  app.post(
    '/clock',
    described('State', 'advanceClock', 'Move time forward', CLOCK, {
      documentedBody: fields({ seconds: number('How far') }, ['seconds']),
    }),
    ({ body }) => advanceClock(engine, checkKeys(body ?? {}, [], 'field', ['seconds']).seconds),
  )
}
