import * as fc from 'fast-check'
import t from 'tap'
import { APPS, address, HUB, net, nic, SPARE, startNetwork, subnet } from '../services/network/core/support.ts'

t.test('after any writes, refusals and slow operations, a list agrees with the store', async (t) => {
  const azure = await startNetwork(t)
  const { cloud, scenarios } = azure.engine
  const paths = [APPS, SPARE, 'networkInterfaces/n', 'publicIPAddresses/p']
  const steps = [
    () => azure.call('PUT', 'networkInterfaces/n', nic()),
    () => azure.call('PUT', 'networkInterfaces/n', nic({ publicIPAddress: { id: net('publicIPAddresses/p') } })),
    () => azure.call('PUT', 'publicIPAddresses/p', address()),
    () => azure.call('PUT', APPS, subnet('10.0.0.0/24')),
    () => azure.call('PUT', SPARE, subnet('10.0.0.0/23')),
    ...paths.map((path) => () => azure.call('DELETE', path)),
    () => scenarios.enable('slow-operation', { times: 1 }),
    () => azure.engine.clock.advance(3_600_000),
  ]
  const [listed, stored] = [[], []]
  for (const step of await fc.sample(fc.constantFrom(...steps), { seed: 1, numRuns: 300 })) {
    await step()
    listed.push((await azure.get(`${HUB}/subnets`)).value.map(({ id, etag }) => [id, etag]))
    stored.push(cloud.children(net(HUB), 'subnets').map(({ id }) => [id, cloud.view(id).etag]))
  }
  t.same(listed, stored)
})
