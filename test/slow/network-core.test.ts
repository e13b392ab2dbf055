import t from 'tap'
import { lifeCycle, terraform } from '../support/terraform.ts'

t.test('peerings and backend addresses', (t) => lifeCycle(t, 'network-peering'))

for (const [scenario, symptom] of [
  ['another-operation-in-progress', 'Another operation on this or dependent resource is in progress'],
  ['canceled-and-superseded', 'Operation was canceled'],
]) {
  t.test(`${scenario} fails one of two writers`, async (t) => {
    const stack = await terraform(t, 'network-two-writers', { emulator: { scenarios: [`${scenario}:seconds=3`] } })
    t.match((await stack.tryApply()).output, symptom)
    const patient = await terraform(t, 'network-two-writers', { emulator: { scenarios: [`${scenario}:seconds=1`] } })
    t.equal((await patient.run(['apply', '-auto-approve', '-parallelism=1'])).code, 0, 'one write at a time passes')
  })
}

t.test('the provider rides out retryable-error-429', async (t) => {
  const stack = await terraform(t, 'network-two-writers', {
    emulator: { scenarios: ['retryable-error-429:seconds=2'] },
  })
  await stack.apply()
  t.ok(stack.emulator.engine.requests.list().some(({ status }) => status === 429))
})

t.test('referenced-resource-not-provisioned fails only the peering that does not wait', async (t) => {
  const stack = await terraform(t, 'network-busy-peering', {
    emulator: { scenarios: ['referenced-resource-not-provisioned'] },
  })
  t.match((await stack.tryApply()).output, 'ReferencedResourceNotProvisioned')
  t.same(
    ['eager', 'patient'].map((name) => Boolean(stack.attributes(`azurerm_virtual_network_peering.${name}`))),
    [false, true],
  )
})

t.test('dynamic-public-ip-late leaves the address empty, and a later data source has it', async (t) => {
  const stack = await terraform(t, 'network-dynamic-address', { provider: '3.62.1' })
  await stack.apply()
  t.match(stack.outputs().addresses, [/^$/, /^198\.18\./])
})

t.test('networks, security groups, routes, addresses and interfaces', async (t) => {
  await lifeCycle(t, 'network-core', {
    afterApply: (stack) =>
      t.same(stack.outputs(), {
        private_addresses: ['10.0.1.4', '10.0.1.101', 'fd00:1:0:1::4'],
        fqdn: 'machine.westeurope.cloudapp.azure.com',
        first_of_prefix: true,
        attached: ['machine', 'nat'],
        tag: 'Storage.WestEurope',
      }),
  })
})

t.test('load balancers and Private Link', async (t) => {
  await lifeCycle(t, 'network-balancers', {
    afterApply: (stack) =>
      t.same(stack.outputs(), { record: '10.0.2.51', states: ['Approved', 'Pending'], pool_members: 1 }),
    afterUpdate: (stack) => t.equal(stack.outputs().record, '10.0.2.52'),
  })
})
