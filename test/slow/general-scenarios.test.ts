import t from 'tap'
import { terraform } from '../support/terraform.ts'

const NETWORK = { type: '*/virtualNetworks' }
const fired = (stack, name) => stack.emulator.engine.scenarios.status(name).fired

t.test('the provider rides out what passes', async (t) => {
  const scenarios = [
    { name: 'latency', params: { seconds: 0.01 } },
    { name: 'http-error', params: { status: 503, retryAfterSeconds: 0 }, match: { method: 'PUT' }, times: 2 },
    { name: 'dropped-connection', match: { ...NETWORK, method: 'GET' }, times: 1 },
    { name: 'slow-operation', params: { seconds: 0.2 } },
    { name: 'small-pages' },
    { name: 'group-404-after-create' },
    { name: 'subscription-throttled', times: 1, match: { method: 'PUT' } },
    { name: 'stale-list-after-delete' },
    { name: 'namespace-not-registered' },
  ]
  const stack = await terraform(t, 'small-network', { emulator: { scenarios } })
  await stack.apply()
  await stack.expectEmptyPlan()
  await stack.destroy()
  for (const { name } of scenarios) t.ok(fired(stack, name) > 0, `${name} fired`)
})

t.test('what does not pass shows its symptom, and its way out works', async (t) => {
  const stack = await terraform(t, 'small-network')
  const { scenarios, cloud } = stack.emulator.engine
  async function under(name, settings, command) {
    scenarios.enable(name, settings)
    const result = await command()
    scenarios.disable(name)
    return result.output
  }
  const apply = () => stack.tryApply()
  t.match(
    await under('namespace-not-registered', {}, () => stack.tryApply({ registrations: 'none' })),
    /MissingSubscriptionRegistration|was not registered/,
  )
  t.match(await under('expired-token', { match: NETWORK }, apply), /401.*ExpiredAuthenticationToken/)
  t.match(
    await under('failed-create-leaves-orphan', { match: NETWORK }, apply),
    /polling failed[\s\S]*InternalServerError/,
  )
  t.match((await apply()).output, /already exists - to be managed via Terraform/)
  await stack.mustRun('import', [
    'import',
    'azurerm_virtual_network.main',
    cloud.ofType('Microsoft.Network/virtualNetworks')[0].id,
  ])

  scenarios.enable('policy-denies-request')
  t.match((await apply()).output, /RequestDisallowedByPolicy.*'apps' was disallowed by policy/)
  scenarios.enable('policy-adds-tags')
  await stack.apply({ inline_subnet: true })
  t.match((await stack.plan({ inline_subnet: true })).output, /- "CostCenter" = "unassigned" -> null/)
  const settled = { inline_subnet: true, tags: { CostCenter: 'unassigned' } }
  t.match(
    await under('failed-operation', { params: { code: 'Broken' }, match: NETWORK }, () =>
      stack.tryApply({ ...settled, tags: { a: 'b' } }),
    ),
    /polling failed[\s\S]*Broken/,
  )
  await stack.apply(settled)
  await stack.expectEmptyPlan(settled)
})

for (const name of ['resource-404-after-create', 'stale-reads']) {
  t.test(`${name} loses a new resource from the state`, async (t) => {
    const stack = await terraform(t, 'small-network', {
      emulator: { scenarios: [{ name, match: { type: '*/networkSecurityGroups' } }] },
    })
    t.match(
      (await stack.tryApply()).output,
      /Provider produced inconsistent result after apply[\s\S]*was present, but now absent/,
    )
    const [{ id }] = stack.emulator.engine.cloud.ofType('Microsoft.Network/networkSecurityGroups')
    await stack.mustRun('import', ['import', 'azurerm_network_security_group.main', id])
    stack.emulator.engine.scenarios.disable(name)
    t.notMatch((await stack.apply()).output, 'azurerm_network_security_group.main: Creating')
  })
}

t.test('a switch over REST takes effect during a running apply', async (t) => {
  const stack = await terraform(t, 'small-network')
  const url = `${stack.emulator.url}/_fauxzure/scenarios/http-error`
  await fetch(url, {
    method: 'PUT',
    body: JSON.stringify({ params: { status: 503, retryAfterSeconds: 1 }, match: NETWORK }),
  })
  const applying = stack.tryApply()
  while (fired(stack, 'http-error') === 0) await new Promise((resolve) => setTimeout(resolve, 50))
  await fetch(url, { method: 'DELETE' })
  t.equal((await applying).code, 0)
})

t.test('older providers do not wait for Resource Manager to catch up', async (t) => {
  const scenarios = ['group-404-after-create:affects=resources,requests=2', 'lock-lingers-after-delete']
  const stack = await terraform(t, 'route-table-alone', {
    provider: '3.0.2',
    variables: { locked: true },
    emulator: { scenarios },
  })
  t.match((await stack.tryApply()).output, /ResourceGroupNotFound/)
  await stack.apply()
  t.match((await stack.run(['destroy', '-auto-approve'])).output, /ScopeLocked/)
  stack.emulator.engine.advanceClock(30_000)
  await stack.destroy()
  t.pass('a later destroy passes')
})
