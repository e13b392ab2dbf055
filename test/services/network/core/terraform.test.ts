import t from 'tap'
import { lifeCycle } from '../../../support/terraform.ts'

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
