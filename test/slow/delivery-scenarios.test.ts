// The founding scenarios of Application Gateway and Front Door, with the real provider.
import t from 'tap'
import { terraform } from '../support/terraform.ts'

const scenariosOf = (stack) => stack.emulator.engine.scenarios

async function expectChanges(t, stack, pattern, name) {
  const { code, output } = await stack.plan()
  t.match({ code, output }, { code: 2, output: pattern }, name)
  return output
}

/** Each rule of the configuration is printed once as removed and once as added. */
async function expectRulesReplaced(t, stack, name) {
  const output = await expectChanges(t, stack, /request_routing_rule/, name)
  t.same(
    [/- request_routing_rule \{/g, /\+ request_routing_rule \{/g].map((sign) => output.match(sign)?.length),
    [3, 3],
  )
}

const rewriteGateway = (stack) => stack.mustRun('apply', ['apply', '-auto-approve', '-refresh=false'])

for (const provider of ['3.0.2', '4.74.0']) {
  for (const name of ['appgw-path-rule-drops-backend', 'appgw-basic-rule-drops-path-map']) {
    t.test(`appgw-drops-unused-fields: ${name} on ${provider}`, async (t) => {
      const stack = await terraform(t, name, { provider })
      await stack.apply()
      await expectRulesReplaced(t, stack, 'by default the plan is never empty')
      scenariosOf(stack).disable('appgw-drops-unused-fields')
      await rewriteGateway(stack)
      await stack.expectEmptyPlan()
    })
  }

  t.test(`appgw-assigns-priority on ${provider}`, async (t) => {
    const stack = await terraform(t, 'appgw-server-priority', {
      provider,
      emulator: { scenarios: ['appgw-assigns-priority'] },
    })
    await stack.apply()
    await expectRulesReplaced(t, stack, 'the plan is never empty')
    scenariosOf(stack).disable('appgw-assigns-priority')
    if (provider === '4.74.0') {
      t.match((await stack.tryApply()).output, 'ApplicationGatewayRequestRoutingRulePriorityCannotBeEmpty')
      return
    }
    await rewriteGateway(stack)
    await stack.expectEmptyPlan()
  })

  t.test(`a correct gateway on ${provider}`, async (t) => {
    const stack = await terraform(t, 'appgw-order', { provider })
    await stack.apply()
    await stack.expectEmptyPlan()

    scenariosOf(stack).enable('appgw-reorder')
    await stack.apply()
    const output = await expectChanges(t, stack, /~ path_rule \{/, 'appgw-reorder: an apply does not empty the plan')
    t.notMatch(output, /[-+~] (request_routing_rule|http_listener|backend_\w+) \{/, 'path rules alone cause it')
    scenariosOf(stack).disable('appgw-reorder')

    scenariosOf(stack).enable('id-casing-flip')
    if (provider === '3.0.2') t.match(await stack.plan(), { code: 1, output: /ID was missing the `\w+` element/ })
    scenariosOf(stack).disable('id-casing-flip')
    await stack.expectEmptyPlan()
    await stack.destroy()
  })
}

/** Applies a configuration, sees an empty plan, and turns the scenario on. */
async function flipped(t, name, provider, segments) {
  const stack = await terraform(t, name, { provider })
  await stack.apply()
  await stack.expectEmptyPlan()
  scenariosOf(stack).enable('id-casing-flip', { params: { segments } })
  return stack
}

t.test('id-casing-flip gives 2.20.0 a false diff', async (t) => {
  const stack = await flipped(t, 'frontdoor-casing-v2', '2.20.0', 'keys')
  await expectChanges(t, stack, /microsoft\.network/, 'only letter case differs')
})

t.test('id-casing-flip leaves 2.46.0 clean, but unable to import the reported ID', async (t) => {
  const stack = await flipped(t, 'frontdoor-casing-v2', '2.46.0', 'keys')
  await stack.expectEmptyPlan()
  const { id } = stack.attributes('azurerm_frontdoor.main')
  const { body } = await stack.emulator.engine.send('GET', `${id}?api-version=2020-05-01`)
  await stack.mustRun('forget', ['state', 'rm', 'azurerm_frontdoor.main'])
  t.match(
    (await stack.run(['import', 'azurerm_frontdoor.main', body.id])).output,
    'ID was missing the `frontDoors` element',
  )
})

t.test('id-casing-flip gives 3.62.1 a diff only when names change too', async (t) => {
  const stack = await flipped(t, 'frontdoor-casing-v3', '3.62.1', 'keys')
  await stack.expectEmptyPlan()
  scenariosOf(stack).enable('id-casing-flip', { params: { segments: 'all' } })
  await expectChanges(t, stack, /"nestpool" -> "NestPool"/, 'names differ in case')
})

t.test('id-casing-flip makes 4.74.0 replace a security policy', async (t) => {
  const stack = await flipped(t, 'cdn-frontdoor-casing', '4.74.0', 'all')
  await expectChanges(t, stack, /azurerm_cdn_frontdoor_security_policy\.main must be replaced/, 'with segments=all')
})
