import t from 'tap'
import { builtInScenarios } from '../../scenarios/index.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'
import { parseScenarios } from '../../server/scenario-engine/scenario-files.ts'

const SETS = `
- { name: first, scenarios: [{ name: latency, params: { seconds: 1 } }] }
- { name: second, scenarios: [{ name: latency, params: { seconds: 2 } }, slow-ase] }`

async function start(t, scenarios) {
  const engine = createEngine({ userScenarios: await parseScenarios(SETS, 'sets.yaml', builtInScenarios), scenarios })
  t.teardown(() => engine.close())
  /** The seconds of the latency that a request meets, if it meets any. */
  const latencyIn = (subscription) =>
    engine.scenarios.activeIn(subscription).all.find(({ scenario }) => scenario.name === 'latency')?.settings.params
      .seconds
  return { engine, scenarios: engine.scenarios, latencyIn }
}

t.test('sets that share a member go off in any order', async (t) => {
  for (const [order, expected] of [
    ['first second', [2, 9]],
    ['second first', [1, 9]],
  ]) {
    const { scenarios, latencyIn } = await start(t, ['latency:seconds=9', 'first', 'second'])
    const left = order.split(' ').map((name) => scenarios.disable(name) && latencyIn('a'))
    t.same(left, expected, order)
  }
})

t.test('a set that is off in one subscription takes its members with it there', async (t) => {
  const { scenarios, latencyIn } = await start(t, ['first'])
  scenarios.disable('first', 'A')
  t.same([latencyIn('a'), latencyIn('b')], [undefined, 1])
  t.equal(scenarios.status('latency', 'a').enabled, false)
})

t.test('a member can be switched by itself', async (t) => {
  const { scenarios, latencyIn } = await start(t, ['second', 'first:match.subscription=a'])
  t.equal(scenarios.disable('latency').enabled, false)
  t.same([latencyIn('a'), latencyIn('b'), scenarios.status('slow-ase').enabled], [undefined, undefined, true])
  scenarios.enable('second')
  t.equal(latencyIn('b'), 2)
})

t.test('the reset of a subscription returns to the switches that it started with', async (t) => {
  const { engine, scenarios, latencyIn } = await start(t, ['latency:seconds=3,match.subscription=a'])
  scenarios.disable('latency', 'a')
  await engine.reset('A')
  t.equal(latencyIn('a'), 3)
})

t.test('a setting that could never apply is refused', async (t) => {
  const { scenarios } = await start(t, [])
  for (const [settings, message] of [
    [{ match: { method: 'PUT,PATCH' } }, /match.method must be an HTTP method/],
    [{ match: { type: ['*/subnets', 'azurerm_subnet'] } }, /match.type must be .* not "azurerm_subnet"/],
    [{ match: { id: 'prod-*' } }, /match.id must be /],
    [{ match: { subscription: '*' } }, /match.subscription must be one subscription's ID/],
    [{ times: 0.5 }, /times must be a whole number/],
    [{ params: { status: 409.5 } }, /status must be a whole number from 400 to 599/],
  ])
    t.throws(() => scenarios.enable('http-error', settings), message)
  await t.rejects(
    parseScenarios('name: a\nscenarios:\n- { name: latency, match: { subscription: b } }', 'f', builtInScenarios),
    /^f:3: scenarios.0.match.subscription: .* whole set/,
  )
})
