// Tables of refusals, and odd input, against a cloud that holds one valid resource of each type.
import * as fc from 'fast-check'
import { mergePatch } from '../../../../server/common/json.ts'
import { startNetwork } from '../core/support.ts'

/** `estate` gives bodies by path, in the order of their creation. */
export async function startWith(t, estate, options = {}) {
  const azure = await startNetwork(t, options)
  for (const [path, body] of Object.entries(estate)) await azure.put(path, body)
  return azure
}

/** Steps for the tables. `edit` and `copy` lay a patch over the `properties`, and then the top level, of a body. */
export function stepsOn(estate) {
  const copy = (original, path, properties = {}, top = {}) => [
    'PUT',
    path,
    mergePatch(estate[original], { ...top, properties }),
  ]
  return {
    copy,
    edit: (path, properties = {}, top = {}) => copy(path, path, properties, top),
    put: (path, body) => ['PUT', path, body],
    post: (path, body = {}) => ['POST', path, body],
    remove: (path) => ['DELETE', path],
  }
}

/**
 * Each row is `{ rule, given, bad, mend, good }`: after the steps in `given`, the rule refuses `bad`.
 * After those in `mend`, `good` is accepted, which by default is the same request again.
 */
export async function checkRefusals(t, estate, rows) {
  for (const { rule, given = [], bad, mend = [], good = bad } of rows) {
    await t.test(rule, async (t) => {
      const azure = await startWith(t, estate)
      const accept = async (step) => {
        const answer = await azure.call(...step)
        t.ok(answer.status < 300 && !azure.engine.requests.list().at(-1).rule, `accepts ${step[0]} ${step[1]}`, {
          answer,
        })
      }
      for (const step of given) await accept(step)
      await azure.refuses(rule, ...bad)
      for (const step of [...mend, good]) await accept(step)
    })
  }
}

function pathsIn(value, path = []) {
  if (typeof value !== 'object') return [path]
  return [path, ...Object.entries(value).flatMap(([key, item]) => pathsIn(item, [...path, key]))]
}

/** Puts an odd value at one place of a valid request. The emulator must answer, and not fail on its own. */
export async function checkOddInput(t, estate, actions = {}) {
  const azure = await startWith(t, estate)
  const requests = Object.entries({ PUT: estate, POST: actions }).flatMap(([method, bodies]) =>
    Object.entries(bodies).flatMap(([path, body]) =>
      pathsIn(body).flatMap((place) => (place.length > 0 ? { method, path, body, place } : [])),
    ),
  )
  const odd = fc.constantFrom(null, '', 'x', -1, 1.5, true, {}, [], [{}], [null], ['x'])
  const property = fc.property(fc.constantFrom(...requests), odd, async ({ method, path, body, place }, value) => {
    const sent = structuredClone(body)
    place.slice(0, -1).reduce((holder, key) => holder[key], sent)[place.at(-1)] = value
    const answers = [await azure.call(method, path, sent), await azure.call('GET', path)]
    if (method === 'PUT') await azure.call(method, path, body)
    return answers.every(({ status }) => status !== 422)
  })
  await t.resolves(fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 600) }))
}

/** What a long-running action ends with. */
export async function resultOf(azure, path, body = {}) {
  return (await azure.poll(await azure.call('POST', path, body))).body
}
