// The quirks of App Service with the real provider, one after another on one stack.
import t from 'tap'
import { terraform } from '../support/terraform.ts'

const stack = await terraform(t, 'web-quirks')
const { engine } = stack.emulator

/** Runs `steps` with the scenarios on, and then `afterwards` with them off. */
function withScenarios(title, scenarios, steps, afterwards = undefined) {
  t.test(title, async (t) => {
    for (const [name, settings] of Object.entries(scenarios)) engine.scenarios.enable(name, settings)
    const since = engine.requests.nextSequence()
    await steps(t)
    const fired = new Set(engine.requests.list({ since }).flatMap((request) => request.scenarios))
    for (const name of Object.keys(scenarios)) {
      t.ok(fired.has(name), `${name} fired`)
      engine.scenarios.disable(name)
    }
    if (afterwards) await t.resolves(afterwards, 'off, it passes')
  })
}

withScenarios('a plan without quota fails like a sign-in', { 'plan-quota-as-401': {} }, async (t) => {
  t.match((await stack.tryApply()).output, /401.*cannot be completed without additional quota/s)
})

withScenarios('a plan does not fit its group', { 'plan-kind-unavailable-in-group': {} }, async (t) => {
  t.match((await stack.tryApply()).output, 'not available in resource group rg-web-quirks')
})

withScenarios(
  'the provider rides out throttling, a starting host and respelled IDs',
  { 'plan-create-throttled': { times: 1 }, 'host-keys-not-ready': { times: 1 }, 'serverfarms-id-casing': {} },
  () => stack.apply(),
)

withScenarios(
  'hidden-link tags are in every plan',
  { 'hidden-link-tags': {} },
  async (t) => {
    await stack.apply()
    t.match((await stack.plan()).output, /- "hidden-link: \/app-insights-resource-id"/)
  },
  () => stack.expectEmptyPlan(),
)

withScenarios(
  'two slots of one app collide',
  { 'site-operation-in-progress': { params: { seconds: 2 } } },
  async (t) => {
    t.match(
      (await stack.tryApply({ slots: 2 })).output,
      'Cannot modify this site because another operation is in progress',
    )
  },
  () => stack.apply({ slots: 2 }),
)

withScenarios(
  'a plan that is being scaled is busy',
  { 'plan-operation-in-progress': { params: { seconds: 600 } } },
  async (t) => {
    const { id } = stack.attributes('azurerm_service_plan.main')
    await engine.send('PUT', `${id}?api-version=2024-04-01`, {
      location: 'westeurope',
      sku: { name: 'S1', capacity: 2 },
    })
    t.match((await stack.tryApply({ sku: 'S2' })).output, 'Cannot modify this web hosting plan')
    engine.clock.advance(600_000)
  },
  () => stack.apply({ sku: 'S2' }),
)

withScenarios(
  'a replaced app cannot have its name back',
  { 'name-taken-after-delete': {} },
  async (t) => {
    const { output } = await stack.run(['apply', '-auto-approve', '-replace=azurerm_linux_function_app.main'])
    t.match(output, 'Website with given name func-quirks already exists')
  },
  () => stack.apply(),
)

withScenarios('a deleted app keeps its subnet in use', { 'app-service-link-blocks-subnet': {} }, async (t) => {
  t.match((await stack.run(['destroy', '-auto-approve'])).output, /InUseSubnetCannotBeDeleted.*AppServiceLink/)
})

t.test('with every quirk off, the rest is destroyed', (t) => t.resolves(stack.destroy()))
