// A fresh engine for wire-level tests, with no socket.

import { BEFORE_ALL_RETIREMENTS } from '../../server/arm/calendar.ts'
import { Clock } from '../../server/common/clock.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'

export const SUBSCRIPTION = '/subscriptions/11111111-2222-4333-8444-555555555555'
export const GROUP = `${SUBSCRIPTION}/resourceGroups/rg`
export const location = 'westeurope'

/** The ID of something in the test's group: `idOf('Microsoft.Network/virtualNetworks/hub')`. */
export const idOf = (path) => `${GROUP}/providers/${path}`

/**
 * An engine that holds the group `rg`, on a clock that moves only when advanced. A bug that a request meets fails the test.
 * Nothing is retired, unless the test gives a `date` or a `clock`.
 * `call` gives the answer, whatever it is; the other verbs throw unless it is a success, and give the body.
 * @example const azure = await startAzure(t, { scenarios: ['slow-ase:seconds=5'] })
 */
export async function startAzure(t, options = {}, parts = undefined) {
  const clock = new Clock(() => Date.UTC(2027, 0, 1))
  const date = options.clock ? undefined : BEFORE_ALL_RETIREMENTS
  const engine = createEngine({ clock, date, onFault: (error) => t.error(error), ...options }, parts)
  t.teardown(() => engine.close())

  async function call(method, path, body = undefined, headers = {}) {
    const url = path.replace(/^https:\/\/[^/]+/, '')
    const versioned = /api-version=/.test(url) ? url : `${url}${url.includes('?') ? '&' : '?'}api-version=2024-05-01`
    const answer = await engine.send(method, versioned, body, headers)
    const isJson = typeof answer.body === 'object' && !Buffer.isBuffer(answer.body)
    const text = isJson ? JSON.stringify(answer.body) : /json/.test(answer.headers['content-type']) && answer.body
    return { ...answer, body: text ? JSON.parse(text) : answer.body }
  }
  const succeed = (method) => async (path, body?, headers?) => {
    const answer = await call(method, path, body, headers)
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`)
    return answer.body
  }
  /** Asks once about the operation that an answer started. */
  const poll = ({ headers }) => call('GET', headers['azure-asyncoperation'] ?? headers.location)

  /** Asserts that a rule refuses the request, and that nothing changed. Gives the answer. */
  async function refuses(rule, method, path, body = undefined) {
    const changes = engine.changes.list().length
    const answer = await call(method, path, body)
    t.equal(engine.requests.list().at(-1).rule, rule, `${rule} refuses ${method} ${path.replace(GROUP, '')}`, {
      answer,
    })
    t.equal(engine.changes.list().length, changes, 'the refused request changes nothing')
    return answer
  }

  const azure = {
    engine,
    call,
    poll,
    refuses,
    get: succeed('GET'),
    put: succeed('PUT'),
    patch: succeed('PATCH'),
    post: succeed('POST'),
    delete: succeed('DELETE'),
  }
  await azure.put(GROUP, { location })
  return azure
}
