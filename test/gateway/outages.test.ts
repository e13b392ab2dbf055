import t from 'tap'
import { startEmulator } from '../../server/emulator/start.ts'
import { imported, openApi, SERVICE } from '../services/apim/support.ts'
import {
  FRONT_DOOR,
  frontDoorBody,
  GATEWAY,
  gatewayBody,
  NETWORK,
  named,
  network,
  part,
  putGatewayGround,
  routingRule,
} from '../services/network/delivery/support.ts'
import { location } from '../support/azure.ts'
import { policy, startApiGateway } from './support.ts'

const ROUTE = 'https://harbour.azure-api.net/shop'
const [A, B, BROKEN] = ['https://a.example', 'https://b.example', 'http://0.0.0.0:8080']
const summaries = ({ outages }) =>
  outages.list().map(({ route, during, end }) => `${route}: ${during}${end ? '' : ' …'}`)

t.test('which histories of a route hold an outage', async (t) => {
  const azure = await startApiGateway(t)
  // Each inner list is one apply, and null deletes the API.
  const cases = [
    ['a change that stays', [[A], [B]], []],
    ['a change that a later apply takes back', [[A], [B], [A]], []],
    ['a destroy, and a new apply', [[A], [null], [BROKEN, A]], []],
    ['a destroy that undoes the first apply step by step', [[A, B, A, null]], []],
    ['pointed elsewhere', [[A], [B, A]], [B]],
    ['the first apply was pointed elsewhere too', [[B, A, B, A]], [B]],
    ['twice', [[A], [B, A], [B, A]], [B, B]],
    ['replaced', [[A], [null, BROKEN, A]], [`no such route, then ${BROKEN} (unreachable)`]],
    ['broken on the way to a new target', [[A], [BROKEN, B]], [`${BROKEN} (unreachable)`]],
    ['still broken', [[A], [BROKEN]], [`${BROKEN} (unreachable) …`]],
  ]
  for (const [name, applies, expected] of cases) {
    for (const [index, urls] of applies.entries()) {
      const headers = { 'x-ms-correlation-request-id': `apply-${index}` }
      for (const serviceUrl of urls) {
        if (serviceUrl) await azure.writeApi('shop', { serviceUrl }, headers)
        else await azure.delete(`${SERVICE}/apis/shop`, undefined, headers)
      }
    }
    t.same(
      summaries(azure.engine),
      expected.map((during) => `${ROUTE}: ${during}`),
      name,
    )
    await azure.delete(`${SERVICE}/apis/shop`)
    azure.engine.outages.clear()
  }
})

t.test('an import is one outage, with its times and its cause, also in a state from the disk', async (t) => {
  const stateDir = t.testdir()
  const first = await startApiGateway(t, { stateDir })
  const paths = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`/p${index}`, { get: {} }]))
  const importing = (url) => ({
    properties: imported(openApi(paths, { servers: [{ url }] }), 'openapi+json', { path: 'shop' }),
  })
  await first.put(`${SERVICE}/apis/shop`, importing(A))
  await first.emulator.close()

  const emulator = await startEmulator({ stateDir })
  const put = (url) => emulator.engine.send('PUT', `${SERVICE}/apis/shop?api-version=2024-05-01`, importing(url))
  await put(BROKEN)
  emulator.engine.advanceClock(30_000)
  await put(A)
  const outages = await (await emulator.fetch(`${emulator.url}/_fauxzure/outages`)).json()
  await emulator.close()
  t.match(outages, [
    { route: ROUTE, resourceId: SERVICE, before: A, during: BROKEN, cause: { id: `${SERVICE}/apis/shop`, request: 1 } },
  ])
  t.equal(outages.length, 1)
  t.ok(Date.parse(outages[0].end) - Date.parse(outages[0].start) >= 30_000)
})

t.test('whatever a route of API Management stands on', async (t) => {
  const azure = await startApiGateway(t)
  const { write, engine } = azure
  const value = (url) => write('namedValues/stored-name', { displayName: 'Url', value: url })
  const toBackend = () =>
    write('apis/shop/policies/policy', policy({ inbound: '<base /><set-backend-service backend-id="main" />' }))
  const operation = () => azure.addOperation('shop', 'list', 'GET', '/list')
  const link = () => write('products/gold/apis/shop')
  const without = (path) => () => azure.delete(`${SERVICE}/${path}`)
  await value(B)
  await write('backends/main', { url: '{{Url}}', protocol: 'http' })
  await write('products/gold', { displayName: 'Gold' })
  for (const step of [() => azure.writeApi('shop', { serviceUrl: A }), toBackend, operation, link]) await step()
  const cases = [
    [() => value(BROKEN), () => value(B), `${ROUTE}: ${BROKEN} (unreachable)`],
    [
      () => write('backends/MAIN', { url: A, protocol: 'http' }),
      () => write('backends/main', { url: '{{Url}}', protocol: 'http' }),
      `${ROUTE}: ${A}`,
    ],
    [without('apis/shop/policies/policy'), toBackend, `${ROUTE}: ${A}`],
    [without('apis/shop/operations/list'), operation, `GET ${ROUTE}/list: no such route`],
    [without('products/gold/apis/shop'), link, `${ROUTE} (product gold): no such route`],
    [
      () => azure.writeApi('shop', { subscriptionRequired: true }),
      () => azure.writeApi('shop'),
      `${ROUTE} (without a key): no such route`,
    ],
    [
      without('policies/policy'),
      () => write('policies/policy', policy({ backend: '<forward-request />' })),
      `${ROUTE}: an empty answer, with no forward-request`,
    ],
  ]
  for (const [damage, mend, expected] of cases) {
    engine.outages.clear()
    await damage()
    await mend()
    t.same(summaries(engine), [expected], expected)
  }
})

t.test("a product's links and policy reach each revision of its APIs, and no other API", async (t) => {
  const azure = await startApiGateway(t)
  const { write, engine } = azure
  const toUrl = (url) =>
    write('products/gold/policies/policy', policy({ inbound: `<set-backend-service base-url="${url}" />` }))
  await write('products/gold', { displayName: 'Gold' })
  await azure.writeApi('shop')
  await write('apis/shop;rev=2', { sourceApiId: '/apis/shop' })
  await write('products/gold/apis/shop')
  await azure.delete(`${SERVICE}/products/gold/apis/shop`)
  await write('products/gold/apis/shop')
  t.same(summaries(engine), [`${ROUTE} (product gold): no such route`, `${ROUTE};rev=2 (product gold): no such route`])

  await toUrl(A)
  engine.outages.clear()
  await azure.writeApi('other')
  const { table } = engine.cloud.core.records
  const reads = t.capture(table, 'get', table.get)
  await toUrl(BROKEN)
  t.equal(summaries(engine).length, 2)
  t.notMatch(
    reads()
      .map(({ args }) => args)
      .join(),
    '/apis/other',
  )
})

t.test('Application Gateway and Front Door', async (t) => {
  const azure = await startApiGateway(t)
  await putGatewayGround(azure)
  const pooled = (...backendAddresses) => gatewayBody({ backendAddressPools: [named('servers', { backendAddresses })] })
  const putInterface = (...applicationGatewayBackendAddressPools) =>
    azure.put(network('networkInterfaces/vm'), {
      location,
      properties: {
        ipConfigurations: [
          named('main', { subnet: { id: `${NETWORK}/subnets/other` }, applicationGatewayBackendAddressPools }),
        ],
      },
    })
  const sawOnly = (expected) => {
    t.same(
      summaries(azure.engine).filter((line) => !/^http:\/\/198/.test(line)),
      [expected],
    )
    azure.engine.outages.clear()
  }
  await azure.put(GATEWAY, pooled())
  await putInterface(part('backendAddressPools/servers'))
  t.equal(
    (await azure.call('http://two.example/')).json.backend,
    '10.0.2.4',
    'an interface joins the pool from its own side',
  )
  await putInterface()
  t.equal((await azure.call('http://two.example/')).status, 502)
  await putInterface(part('backendAddressPools/servers'))
  sawOnly('http://two.example/: the empty pool servers')
  for (const action of ['stop', 'start']) await azure.post(`${GATEWAY}/${action}`)
  sawOnly('http://two.example/: no such route')
  for (const pattern of ['/*', '/other/*', '/*'])
    await azure.put(FRONT_DOOR, frontDoorBody({ routingRules: [routingRule('all', pattern)] }))
  t.same(summaries(azure.engine), ['https://harbour.azurefd.net/*: no such route'])
  await azure.engine.reset()
  t.same(summaries(azure.engine), [], 'a reset forgets them')
})
