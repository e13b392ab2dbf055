import { createPublicKey } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { decodeJwt, jwtVerify } from 'jose'
import t from 'tap'
import { loadCertificates } from '../../server/edge/certificates.ts'
import { isAzureHost } from '../../server/edge/hosts.ts'
import { Outbound } from '../../server/edge/outbound.ts'
import { MAX_KEPT_CONNECTIONS, openPort } from '../../server/edge/port.ts'
import { routeByHost } from '../../server/edge/router.ts'
import { startEmulator } from '../../server/emulator/start.ts'
import { builtInServices } from '../../server/services/index.ts'
import { connect, dial, secure, send, started, viaProxy } from './support.ts'

const TENANT = 'aaaaaaaa-0000-0000-0000-000000000001'
const CLIENT = 'bbbbbbbb-0000-0000-0000-000000000002'
const GROUP = '/subscriptions/cccccccc-0000-0000-0000-000000000003/resourceGroups/g'
const form = (fields) => ({
  method: 'POST',
  headers: { 'content-type': 'application/x-www-form-urlencoded' },
  body: new URLSearchParams({ grant_type: 'client_credentials', client_id: CLIENT, ...fields }).toString(),
})
const edge = await started(t)
const { port, ca } = edge
const login = await viaProxy(
  edge,
  `https://login.microsoftonline.com/${TENANT}/oauth2/v2.0/token`,
  form({ scope: 'https://management.azure.com/.default' }),
)
const headers = { authorization: `Bearer ${login.json.access_token}`, 'content-type': 'application/json' }

t.test('one port takes HTTP, and HTTPS with or without SNI', async (t) => {
  const health = { path: '/_fauxzure/health' }
  t.equal((await send(dial(port), health)).status, 200)
  for (const options of [
    { servername: 'localhost' },
    { host: '127.0.0.1' },
    { host: '::1', checkServerIdentity: (_, cert) => void t.match(cert.subjectaltname, '0:0:0:0:0:0:0:1') },
  ]) {
    t.equal((await send(await secure(dial(port), { ca, ...options }), health)).status, 200)
  }
})

t.test('every way in reaches the same cloud', async (t) => {
  const path = `${GROUP}?api-version=2022-09-01`
  const host = 'management.azure.com'
  const created = await viaProxy(edge, `https://${host}${path}`, {
    method: 'PUT',
    headers,
    body: '{"location":"westeurope"}',
  })
  t.equal(created.status, 201)
  const ways = {
    endpoint: async () => send(await secure(dial(port), { ca, servername: 'localhost' }), { path, headers }),
    'plain tunnel': async () => send((await connect(dial(port), `${host}:80`)).socket, { host, path, headers }),
    'plain proxy': () => send(dial(port), { path: `http://${host}${path}`, headers }),
    'own DNS entry': async () =>
      send(await secure(dial(port), { ca, servername: host }), { host: `${host.toUpperCase()}.`, path, headers }),
  }
  for (const [way, call] of Object.entries(ways)) t.equal((await call()).json.name, 'g', way)
})

t.test('a body reaches the engine whatever its content type', async (t) => {
  for (const type of ['application/json; charset=utf-8', 'text/plain', undefined]) {
    const request = { method: 'PUT', path: `${GROUP}?api-version=2022-09-01`, body: '{"location":"westeurope"}' }
    const { status } = await send(dial(port), {
      ...request,
      headers: { authorization: headers.authorization, ...(type && { 'content-type': type }) },
    })
    t.equal(status, 200, type)
  }
})

t.test('sign-in gives a token that verifies against the published keys', async (t) => {
  const configuration = await viaProxy(
    edge,
    `https://login.microsoftonline.com/${TENANT}/v2.0/.well-known/openid-configuration`,
  )
  const [key] = (await viaProxy(edge, configuration.json.jwks_uri)).json.keys
  const { payload } = await jwtVerify(login.json.access_token, createPublicKey({ key, format: 'jwk' }))
  t.match(payload, { tid: TENANT, appid: CLIENT, aud: 'https://management.azure.com', oid: /^[0-9a-f-]{36}$/ })
  t.equal(login.json.expires_in, 3599)
})

t.test('old providers get numbers as strings, and find the same principal in Graph', async (t) => {
  const { json } = await viaProxy(
    edge,
    `https://login.microsoftonline.com/${TENANT}/oauth2/token?api-version=1.0`,
    form({ resource: 'https://graph.windows.net/' }),
  )
  t.match(json, { resource: 'https://graph.windows.net/' })
  t.strictSame([typeof json.expires_in, typeof json.expires_on], ['string', 'string'])
  const filter = `$filter=${encodeURIComponent(`appId eq '${CLIENT}'`)}`
  const { oid } = decodeJwt(json.access_token)
  t.match((await viaProxy(edge, `https://graph.windows.net/${TENANT}/servicePrincipals?${filter}`)).json.value, [
    { objectId: oid },
  ])
  t.match((await viaProxy(edge, `https://graph.microsoft.com/v1.0/servicePrincipals?${filter}`)).json.value, [
    { id: oid },
  ])
})

t.test('metadata has the shape of each api-version, and points at the host that was called', async (t) => {
  const direct = async (version) =>
    (
      await send(await secure(dial(port), { ca, servername: 'localhost' }), {
        host: `localhost:${port}`,
        path: `/metadata/endpoints?api-version=${version}`,
      })
    ).json
  const cloud = {
    resourceManager: `https://localhost:${port}/`,
    authentication: { loginEndpoint: `https://localhost:${port}` },
  }
  t.match(await direct('2022-09-01'), cloud)
  t.match(await direct('2020-06-01'), [cloud])
  const { json } = await viaProxy(edge, 'https://management.azure.com//metadata/endpoints?api-version=2018-01-01')
  t.equal(json.cloudEndpoint.public.endpoint, 'management.azure.com')
  t.ok(json.cloudEndpoint.public.locations.includes('westeurope'))
})

t.test('what is not emulated fails at once, by name', async (t) => {
  const both = { port, ca: [ca, edge.customDomainCa] }
  for (const address of ['https://graph.microsoft.com/v1.0/groups', 'https://account.documents.azure.com/dbs']) {
    t.match(await viaProxy(both, `${address}?sig=secret`), {
      status: 501,
      json: { error: { message: `GET ${address}.` } },
    })
    t.match(edge.emulator.requests().at(-1), { status: 501, url: `${address}?sig=***` })
  }
})

t.test("every service's own hosts count as Azure's, so they are answered and never forwarded", async (t) => {
  const hosts = builtInServices.flatMap(({ dataPlanes = [] }) => dataPlanes.flatMap((plane) => plane.hosts))
  t.ok(hosts.length > 0)
  t.same(
    hosts.filter((host) => !isAzureHost(host.replaceAll('*', 'name'))),
    [],
  )
})

t.test('bad input gets a quick, clear refusal and the port lives on', async (t) => {
  t.equal((await send(dial(port), { host: 'a b', path: '/' })).status, 400)
  t.equal((await connect(dial(port), 'host:99999')).status, 400)
  t.match(await send(dial(port), { path: '/subscriptions/%zz', headers }), {
    status: 400,
    json: { error: { code: 'BadRequest' } },
  })
  const huge = { method: 'PUT', path: GROUP, headers: { ...headers, 'content-length': 2 ** 30 } }
  t.match(await send(dial(port), huge), { status: 413, json: { error: { code: 'RequestEntityTooLarge' } } })
  for (const bytes of [[], [0], [0x16, 3, 1, 0, 1, 0]]) await once(dial(port).end(Buffer.from(bytes)).resume(), 'close')
  t.equal((await send(dial(port), { path: '/_fauxzure/health' })).status, 200)
})

t.test('a client that rejects the CA is told the fix, once', async (t) => {
  const UNKNOWN_CA_ALERT = Buffer.from([0x15, 3, 3, 0, 2, 2, 48])
  const listener = createServer()
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  const client = secure(dial(listener.address().port), { servername: 'management.azure.com', maxVersion: 'TLSv1.2' })
  const [accepted] = await once(listener, 'connection')
  const [hello] = await once(accepted, 'data')
  accepted.destroy()
  listener.close()
  await client.catch(() => {})
  // Node's own client sends no alert, so its greeting is replayed, followed by the alert that Go and curl send.
  for (const _attempt of [1, 2]) {
    const { socket } = await connect(dial(port), 'management.azure.com:443')
    socket.write(hello)
    await once(socket, 'data')
    await once(socket.end(UNKNOWN_CA_ALERT).resume(), 'close')
  }
  t.equal(edge.notices.length, 1)
  t.match(edge.notices[0], /management\.azure\.com.*fauxzure trust/)
})

t.test('a taken port is one clear line', async (t) => {
  await t.rejects(startEmulator({ port }), { message: `Port ${port} is taken` })
})

t.test('a gateway gets its traffic by name, address or Host header, under the CA for child processes', async (t) => {
  const other = (_request, response) => response.end('other')
  const streamed = {
    serves: (hostname) => ['shop.test', '192.0.2.7'].includes(hostname),
    handle: (request, response, { hostname, tunnel }) => response.end(`${hostname}${request.url} ${tunnel?.hostname}`),
  }
  const routes = { controlPlane: other, dataPlane: other, controlApi: other, isAllowed: () => false, notify() {} }
  const router = routeByHost({ ...routes, streamed, outbound: new Outbound() })
  const { number, close } = await openPort('127.0.0.1', 0, await loadCertificates(), router)
  t.teardown(close)
  t.equal(
    (await viaProxy({ port: number, ca: edge.customDomainCa }, 'https://shop.test/a')).text,
    'shop.test/a shop.test',
  )
  await t.rejects(viaProxy({ port: number, ca }, 'https://shop.test/a'))
  t.equal(
    (await send(dial(number), { host: 'shop.test', path: '/_fauxzure/health' })).text,
    'shop.test/_fauxzure/health undefined',
  )
  const byAddress = await secure((await connect(dial(number), '192.0.2.7:443')).socket, {
    ca: edge.customDomainCa,
    host: '192.0.2.7',
  })
  t.equal((await send(byAddress, { host: 'any.test', path: '/' })).text, 'any.test/ 192.0.2.7')
})

t.test('connections that a client leaves open do not pile up', async (t) => {
  const { port } = await started(t)
  const ask = async () => {
    const socket = dial(port)
    t.teardown(() => socket.destroy())
    socket.write('GET /_fauxzure/health HTTP/1.1\r\nhost: localhost\r\n\r\n')
    return String(await once(socket, 'data'))
  }
  const answers = []
  while (answers.length < MAX_KEPT_CONNECTIONS + 20) answers.push(await ask())
  t.ok(answers.every((answer) => answer.startsWith('HTTP/1.1 200')))
  t.match(answers[0], /connection: keep-alive/i)
  t.ok(answers.slice(MAX_KEPT_CONNECTIONS).every((answer) => /connection: close/i.test(answer)))
})
