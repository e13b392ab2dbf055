import t from 'tap'
import { location, startAzure } from '../../../support/azure.ts'
import { ADDRESS, global, named, network, putGatewayGround, refusesEach } from './support.ts'

const MANAGER = network('trafficManagerProfiles/world')
const manager = (trafficRoutingMethod, extra = {}) =>
  global({
    trafficRoutingMethod,
    dnsConfig: { relativeName: 'harbour' },
    monitorConfig: { protocol: 'TCP', port: 443 },
    ...extra,
  })
const external = (name, extra = {}) => ({
  type: 'Microsoft.Network/trafficManagerProfiles/externalEndpoints',
  ...named(name, { target: `${name}.example`, ...extra }),
})

t.test('the endpoints of a Traffic Manager profile are one array, and children of three types', async (t) => {
  const azure = await startAzure(t)
  await putGatewayGround(azure)
  await azure.put(MANAGER, manager('Priority', { endpoints: [external('a')] }))
  await azure.put(`${MANAGER}/AzureEndpoints/b`, { properties: { targetResourceId: ADDRESS } })
  const { properties } = await azure.patch(MANAGER, { tags: { a: 'b' } })
  t.has(properties, {
    dnsConfig: { fqdn: 'harbour.trafficmanager.net' },
    endpoints: [
      { id: `${MANAGER}/externalEndpoints/a`, properties: { priority: 1 } },
      { properties: { priority: 2, target: 'front.westeurope.cloudapp.azure.com', endpointLocation: 'West Europe' } },
    ],
  })
  t.same((await azure.put(MANAGER, global(properties))).properties, properties, 'what was read can be sent back')
  t.same(
    (await azure.put(MANAGER, manager('Priority'))).properties.endpoints,
    [],
    'a PUT without endpoints removes them',
  )

  await azure.put(`${ADDRESS}2`, { location, sku: { name: 'Standard' } })
  const targeting = (targetResourceId) => ({ properties: { targetResourceId } })
  await refusesEach(azure, `${MANAGER}/azureEndpoints/b`, [
    ['traffic-manager-endpoint-target', targeting(`${ADDRESS}2`), targeting(ADDRESS)],
    ['traffic-manager-dangling-reference', targeting(`${ADDRESS}3`), targeting(ADDRESS)],
  ])
  await azure.refuses('traffic-manager-dns-name-taken', 'PUT', `${MANAGER}2`, manager('Priority'))
  await azure.put(`${MANAGER}2`, manager('Priority', { dnsConfig: { relativeName: 'harbour2' } }))
})

t.test('endpoints must suit their profile', async (t) => {
  const azure = await startAzure(t)
  const having = (method, ...extras) =>
    manager(method, { endpoints: extras.map((extra, index) => external(`e${index}`, extra)) })
  const monitoring = (protocol) => manager('Priority', { monitorConfig: { protocol, path: '/' } })
  await refusesEach(azure, MANAGER, [
    [
      'traffic-manager-routing-method',
      having('Performance', {}),
      having('Performance', { endpointLocation: 'westus' }),
    ],
    ['traffic-manager-routing-method', having('Geographic', {}), having('Geographic', { geoMapping: ['WORLD'] })],
    [
      'traffic-manager-endpoints-clash',
      having('Priority', { priority: 1 }, { priority: 1 }),
      having('Priority', { priority: 1000 }, {}),
    ],
    ['traffic-manager-endpoint-limits', having('Weighted', { weight: 1001 }), having('Weighted', { weight: 1000 })],
    ['traffic-manager-invalid-profile', monitoring('TCP'), monitoring('HTTP')],
  ])
})
