import ipaddr from 'ipaddr.js'
import t from 'tap'
import { recordedStacks, startTarget } from '../../reliability/target.ts'
import { idOf, location, startAzure } from '../../support/azure.ts'

const ADDRESS = /(?<![\w.])(\d{1,3}\.){3}\d{1,3}(?![\w.])|\b[23][\da-f]{3}:[\da-f]{0,4}:[\da-f:]*/gi

function routableIn(data) {
  const found = JSON.stringify(data).match(ADDRESS) ?? []
  return found.filter((text) => ipaddr.isValid(text) && ipaddr.parse(text).range() === 'unicast')
}

t.test('no service hands out a routable address that the client did not send', async (t) => {
  for (const [name, requests] of recordedStacks()) {
    const target = await startTarget()
    // A template's contentVersion only looks like an address.
    const sent = new Set([...routableIn(requests), '1.0.0.0'])
    const given = []
    for (const request of requests) {
      given.push(...routableIn(await target.send(request)))
      if (request.method === 'PUT') given.push(...routableIn(await target.send({ method: 'GET', url: request.url })))
    }
    t.same([...new Set(given.filter((address) => !sent.has(address)))], [], name)
    await target.close()
  }
})

t.test("an app's addresses are reserved ones, and all differ", async (t) => {
  const azure = await startAzure(t)
  const plan = await azure.put(idOf('Microsoft.Web/serverfarms/plan'), { location, sku: { name: 'S1' } })
  const app = await azure.put(idOf('Microsoft.Web/sites/shop'), { location, properties: { serverFarmId: plan.id } })
  const site = await azure.put(idOf('Microsoft.Web/staticSites/docs'), { location, sku: { name: 'Standard' } })
  const outbound = app.properties.possibleOutboundIpAddresses.split(',')
  t.equal(new Set(outbound).size, outbound.length)
  for (const address of [...outbound, site.properties.stableInboundIP])
    t.equal(ipaddr.parse(address).range(), 'reserved')
})
