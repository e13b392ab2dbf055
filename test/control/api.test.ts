import { Validator } from '@seriousme/openapi-schema-validator'
import t from 'tap'
import { DEFAULT_SUBSCRIPTION_ID } from '../../server/arm/caller.ts'
import { controlApp } from '../../server/control/app.ts'
import { fixtureNames, readSnapshot } from '../../server/snapshots/files.ts'
import { started } from '../edge/support.ts'

const [ONE, TWO] = ['aaaaaaaa-0000-0000-0000-000000000001', 'bbbbbbbb-0000-0000-0000-000000000002']
const group = (subscription, name = 'g') => `/subscriptions/${subscription}/resourceGroups/${name}`
const location = 'westeurope'
const SCENARIO = 'small-pages'
const empty = { format: 'fauxzure-snapshot', version: 1 }

async function open(t, options = {}) {
  const { emulator } = await started(t, options)
  async function call(method, path, body = undefined, headers = {}) {
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    const response = await fetch(`${emulator.url}${path}`, { method, body: text, headers })
    return { status: response.status, headers: response.headers, body: JSON.parse((await response.text()) || 'null') }
  }
  const control = (method, path, ...rest) => call(method, `/_fauxzure${path}`, ...rest)
  const get = async (path) => (await control('GET', path)).body
  const azure = (method, id, body) => call(method, `${id}?api-version=2024-05-01`, body)
  const ids = async (query = '') => (await get(`/resources${query}`)).map(({ id }) => id)
  return { emulator, control, get, azure, ids }
}

t.test('the OpenAPI document is valid and covers every route', async (t) => {
  const { emulator, get } = await open(t)
  const document = await get('/openapi.json')
  t.same(await new Validator().validate(document), { valid: true })
  const routes = ['GET /_fauxzure/openapi.json']
  await controlApp({ engine: emulator.engine, certificates: {} }, async (app) => {
    app.addHook('onRoute', ({ method, url }) => void routes.push(`${method} ${url.replace(/:(\w+)/, '{$1}')}`))
  })
  const tidy = (names) => [...new Set(names.map((name) => name.replace(/\/$/, '')))].sort()
  const described = Object.entries(document.paths).flatMap(([path, verbs]) =>
    Object.keys(verbs).map((verb) => `${verb.toUpperCase()} ${path}`),
  )
  t.same(tidy(described), tidy(routes.filter((route) => !/^HEAD|\/dashboard\//.test(route))))
  t.ok(
    document.paths['/_fauxzure/scenarios/{name}'].put.requestBody.content['application/json'].schema.properties.times,
  )
  t.notOk(document.paths['/_fauxzure/scenarios/{name}'].put.requestBody.required)
  for (const page of ['docs', 'docs/static/swagger-ui-bundle.js'])
    t.equal((await fetch(`${emulator.url}/_fauxzure/${page}`)).status, 200)
})

t.test('scenarios switch with curl alone', async (t) => {
  const { control, get } = await open(t)
  const path = `/scenarios/${SCENARIO}`
  t.match(await control('PUT', path, undefined, { 'content-type': 'application/json' }), {
    status: 200,
    body: { enabled: true },
  })
  t.match(await control('PUT', `${path}/`, '{}', { 'content-type': 'json' }), { status: 200 })
  const asForm = { 'content-type': 'application/x-www-form-urlencoded' }
  t.match((await control('PUT', path, '\ufeff{"times": 2}\r\n', asForm)).body, { enabled: true, times: 2 })
  t.match(
    (await get('/scenarios/')).find(({ name }) => name === SCENARIO),
    { enabled: true, times: 2, fired: 0, evidence: Array },
  )
  t.match((await control('DELETE', path)).body, { enabled: false })
})

t.test('a mistake is named, and changes nothing', async (t) => {
  const { control, get, azure, ids } = await open(t)
  await azure('PUT', group(ONE), { location })
  const mistakes = [
    ['PUT', `/scenarios/${SCENARIO}s`, undefined, 404, `Did you mean "${SCENARIO}"`],
    ['PUT', `/scenarios/${SCENARIO}`, { time: 1 }, 400, 'Did you mean "times"'],
    ['PUT', `/scenarios/${SCENARIO}`, { probability: 2 }, 400, 'probability must be'],
    ['PUT', `/scenarios/${SCENARIO}`, '{"times":', 400, 'not valid JSON'],
    ['PUT', `/scenarios/${SCENARIO}`, `${'['.repeat(5000)}${']'.repeat(5000)}`, 400, 'nested'],
    ['PUT', `/scenarios/${SCENARIO}?subscription=${ONE}`, { match: { subscription: TWO } }, 400, 'different'],
    ['POST', `/reset?subscripton=${TWO}`, undefined, 400, 'unknown field "subscripton"'],
    ['POST', '/reset?subscription=', undefined, 400, 'subscription'],
    ['POST', '/reset', { subscription: TWO }, 400, '?subscription=ID'],
    ['POST', '/reset', 7, 400, '?subscription=ID'],
    ['GET', '/reset', undefined, 405, '/_fauxzure/reset takes POST, and not GET'],
    ['POST', `/scenarios/${SCENARIO}`, undefined, 405, 'takes GET, PUT, DELETE'],
    ['PUT', `/scenarios/${SCENARIO}`, { size: 2 }, 400, 'size belongs inside params'],
    ['PUT', `/scenarios/${SCENARIO}`, { params: { times: 2 } }, 400, 'times belongs beside params'],
    ['PUT', `/scenarios/${SCENARIO}`, { params: { method: 'GET' } }, 400, 'as match.method'],
    ['POST', '/scenarios', 'name: a  effect: latency', 400, '--data-binary'],
    ['POST', '/scenarios', '#'.repeat(2 ** 21), 413, 'larger than 1024 KB'],
    ['GET', '/requests?subscription=/subscriptions/a', undefined, 400, "one subscription's ID"],
    ['POST', '/clock', { seconds: -1 }, 400, 'seconds must be'],
    ['POST', '/clock', { seconds: 1e300 }, 400, 'seconds must be'],
    ['GET', '/requests?limit=many', undefined, 400, 'limit must be integer'],
    ['GET', '/scenario', undefined, 404, 'Did you mean "GET /_fauxzure/scenarios"'],
  ]
  for (const [method, path, body, status, message] of mistakes) {
    t.match(
      await control(method, path, body),
      { status, body: { error: { code: String, message } } },
      `${method} ${path}`,
    )
  }
  t.same(await ids(), [group(ONE)])
  t.equal((await get(`/scenarios/${SCENARIO}`)).enabled, false)
  t.equal((await get('/clock')).advancedSeconds, 0)
})

t.test('resources, requests and changes show what happened, and no secret', async (t) => {
  const { control, get, azure, ids } = await open(t)
  const thing = `${group(ONE)}/providers/Contoso.Widgets/widgets/w`
  await azure('PUT', group(ONE), { location })
  await azure('PUT', thing, { location, properties: { size: 1, adminPassword: 'hunter2' } })
  const { headers } = await control('GET', '/resources')
  const unchanged = { 'if-none-match': headers.get('etag') }
  t.equal((await control('GET', '/resources', undefined, unchanged)).status, 304)
  await azure('PUT', thing, { location, properties: { size: 2, adminPassword: 'hunter2' } })
  t.equal((await control('GET', '/resources', undefined, unchanged)).status, 200)
  for (const query of ['type=contoso.*', `id=${group(ONE).toUpperCase()}/*`, `id=*/w&subscription=${ONE}`])
    t.same(await ids(`?${query}`), [thing], query)
  t.same(await ids(`?id=${group(ONE)}*`), [group(ONE), thing])
  t.same(await ids(`?id=${group(ONE)}/*&subscription=${TWO}`), [])
  t.match(await get('/requests?since=1'), { length: 2, 0: { method: 'PUT', resourceId: thing } })
  t.match(await get('/changes?limit=1'), {
    length: 1,
    0: { differences: [{ path: 'properties.size', before: 1, after: 2 }] },
  })
  t.same(await get('/outages'), [])
  for (const path of ['/resources', '/resources?summary=true', '/requests', '/changes'])
    t.notMatch(JSON.stringify(await get(path)), 'hunter2', path)
})

t.test('jobs that share a server do not disturb each other', async (t) => {
  const { control, get, azure, ids } = await open(t)
  for (const subscription of [ONE, TWO]) {
    await azure('PUT', group(subscription), { location })
    await control('PUT', `/scenarios/${SCENARIO}?subscription=${subscription}`)
  }
  t.equal((await get(`/scenarios/${SCENARIO}?subscription=${DEFAULT_SUBSCRIPTION_ID}`)).enabled, false)
  t.match(await get(`/requests?subscription=${TWO}`), { length: 1, 0: { subscription: TWO } })
  await control('POST', `/reset?subscription=${ONE.toUpperCase()}`)
  t.same(await ids(), [group(TWO)])
  t.match(await get('/requests'), { length: 1, 0: { subscription: TWO } })
  t.equal((await get(`/scenarios/${SCENARIO}?subscription=${ONE}`)).enabled, false)
  t.equal((await get(`/scenarios/${SCENARIO}?subscription=${TWO}`)).enabled, true)

  await control('PUT', `/snapshot?subscription=${ONE}`, readSnapshot('hub-network'))
  t.ok((await ids()).includes(group(TWO)))
  t.ok((await ids(`?subscription=${ONE}`)).includes(group(ONE, 'hub')))
  const own = await get(`/snapshot?subscription=${ONE}`)
  t.notMatch(JSON.stringify(own), new RegExp(`${TWO}|${DEFAULT_SUBSCRIPTION_ID}`), 'references moved too')
  await control('PUT', `/snapshot?subscription=${TWO}`, own)
  t.same(
    await ids(`?subscription=${TWO}`),
    (await ids(`?subscription=${ONE}`)).map((id) => id.replace(ONE, TWO)),
  )
})

t.test('a snapshot restores the same cloud elsewhere, durably', async (t) => {
  const source = await open(t, { fixtures: fixtureNames() })
  await source.control('POST', '/clock', { seconds: 90 })
  const snapshot = await source.get('/snapshot')
  const stateDir = t.testdir()
  const first = await open(t, { stateDir })
  await first.azure('PUT', group(ONE), { location })
  t.match(await first.control('PUT', '/snapshot', snapshot), {
    status: 200,
    body: { resources: snapshot.resources.length },
  })
  await first.emulator.close()
  const copy = await open(t, { stateDir })
  t.same(await copy.get('/resources'), await source.get('/resources'))
  t.same(await copy.get('/snapshot'), snapshot)
  t.equal((await copy.get('/clock')).advancedSeconds, 90)
  const inUse = `${group(DEFAULT_SUBSCRIPTION_ID, 'hub')}/providers/Microsoft.Network/networkSecurityGroups/shared`
  t.equal((await copy.azure('DELETE', inUse)).status, 400, 'references hold')
  await copy.emulator.close()
})

t.test('a bad snapshot is refused whole', async (t) => {
  const { control, get } = await open(t, { fixtures: ['hub-network'] })
  await control('POST', '/clock', { seconds: 5 })
  const before = await get('/snapshot')
  const network = `${group(ONE)}/providers/Microsoft.Network/virtualNetworks/v`
  const outside = {
    addressSpace: { addressPrefixes: ['10.0.0.0/16'] },
    subnets: [{ name: 's', properties: { addressPrefix: '10.9.0.0/24' } }],
  }
  const bad = [
    [undefined, 'format must be'],
    [{ ...empty, version: 2 }, 'Upgrade Fauxzure'],
    [{ ...empty, resource: [] }, 'Did you mean "resources"'],
    [{ ...empty, resources: [{ resource: { id: 'nonsense' } }] }, 'resources.0.resource.id'],
    [{ ...empty, tables: { resources: { a: 1 } } }, 'no table named resources'],
    [{ ...empty, create: [{ id: network, location }] }, 'ResourceGroupNotFound'],
    [
      {
        ...empty,
        create: [
          { id: group(ONE), location },
          { id: network, location, properties: outside },
        ],
      },
      'NetcfgSubnetRangeOutsideVnet',
    ],
  ]
  for (const [snapshot, message] of bad)
    t.match(await control('PUT', '/snapshot', snapshot), { status: 400, body: { error: { message } } }, message)
  t.same(await get('/snapshot'), before)
})
