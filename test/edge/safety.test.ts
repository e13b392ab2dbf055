import { X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { join } from 'node:path'
import tls from 'node:tls'
import * as fc from 'fast-check'
import t from 'tap'
import { runningServerEnvironment } from '../../server/control/running-environment.ts'
import { loadCertificates } from '../../server/edge/certificates.ts'
import { clientEnvironment } from '../../server/edge/client-environment.ts'
import { applyChanges } from '../../server/edge/environment-changes.ts'
import { allowList, formatAuthority, parseAuthority } from '../../server/edge/hosts.ts'
import { issueServer } from '../../server/edge/issue-certificates.ts'
import { startEmulator } from '../../server/emulator/start.ts'
import { connect, dial, mockServer, mockUpstream, secure, send, started } from './support.ts'

const home = t.testdir()
process.env.FAUXZURE_HOME = join(home, 'user')
const DOWNLOAD = { 'proxy-authorization': `Basic ${btoa('download:download')}` }
const userFiles = () =>
  readdirSync(home, { recursive: true })
    .map((name) => join(home, name))
    .filter((path) => statSync(path).isFile())

t.test('processes that start together agree on one CA, whose keys only the user can read', async (t) => {
  const all = await Promise.all([loadCertificates(), loadCertificates(), loadCertificates()])
  t.equal(new Set(all.map(({ localCa }) => localCa)).size, 1)
  t.notMatch(all[0].localCa + all[0].customDomainCa, 'PRIVATE')
  t.equal(userFiles().length, 3)
  for (const path of userFiles()) t.equal(statSync(path).mode & 0o077, 0)
})

t.test('the local CA cannot vouch for any other name or address, even with its key', async (t) => {
  const authority = readFileSync(
    userFiles().find((path) => path.endsWith('local-ca.key')),
    'utf8',
  )
  const handshake = async (name) => {
    const identity = await issueServer(authority, [name])
    const server = tls.createServer({ key: identity, cert: identity }, (socket) => socket.end())
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const options = { ca: new X509Certificate(authority).toString(), host: name }
    return secure(dial(server.address().port), options)
      .then(
        (socket) => socket.destroy() && 'trusted',
        (error) => error.message,
      )
      .finally(() => server.close())
  }
  t.equal(await handshake('shop.azure-api.net'), 'trusted')
  for (const name of ['bank.example', 'portal.azure.com', 'notazure-api.net', '192.0.2.1'])
    t.not(await handshake(name), 'trusted', name)
})

t.test("Azure's names are never forwarded, whatever is allowed", async (t) => {
  const upstream = await mockUpstream(t)
  const { port } = await started(t, { allowedHosts: ['*.com', '*.net', '*.io', '*.us'] })
  for (const host of [
    'management.azure.com',
    'MANAGEMENT.AZURE.COM.',
    'a.blob.core.windows.net',
    'a.azurecr.io',
    'login.microsoftonline.us',
  ]) {
    const { socket } = await connect(dial(port), `${host}:443`, DOWNLOAD)
    t.match((await send(socket, { host, path: '/x' })).text, /error/i, host)
    t.match((await send(dial(port), { path: `http://${host}/x`, headers: DOWNLOAD })).text, /error/i, host)
  }
  t.same(upstream.seen, [])
  await t.rejects(startEmulator({ allowedHosts: ['*.azure.com'] }), { message: 'never forwards' })
  await t.rejects(startEmulator({ backends: { 'a.example': 'https://a.azurewebsites.net' } }), {
    message: 'never calls',
  })
})

t.test('other hosts are refused with the flag that lifts it', async (t) => {
  const [upstream, local] = [await mockUpstream(t), await mockServer(t)]
  const { port, notices } = await started(t, { allowedHosts: ['api.example.test:8443'] })
  t.match(await connect(dial(port), 'api.example.test:443'), { status: 403, reason: '--allow-host api.example.test' })
  t.match(await send(dial(port), { path: 'http://api.example.test/' }), {
    status: 403,
    text: '--allow-host api.example.test',
  })
  t.equal((await connect(dial(port), `127.0.0.1:${local.port}`, DOWNLOAD)).status, 403)
  t.equal((await send(dial(port), { path: local.url })).status, 403)
  t.same([...upstream.seen, ...local.seen], [])
  t.equal(notices.length, 2, 'one notice a host')
})

t.test("allowed hosts and downloads go out, through the user's own proxy", async (t) => {
  const [upstream, local] = [await mockUpstream(t), await mockServer(t, (request, response) => request.pipe(response))]
  const { port } = await started(t, { allowedHosts: ['*.example.test', '127.0.0.1'] })
  for (const [authority, headers] of [
    ['api.example.test:443'],
    ['registry.terraform.io:443'],
    ['modules.test:443', DOWNLOAD],
  ]) {
    t.equal((await send((await connect(dial(port), authority, headers)).socket, { path: '/' })).text, 'tunnelled')
    t.equal(upstream.seen.pop(), `CONNECT ${authority} Basic ${btoa('me:p@ss')}`)
  }
  t.equal((await send(dial(port), { path: 'http://api.example.test/a?b' })).text, 'from the mock')
  t.same(upstream.seen, ['GET http://api.example.test/a?b'])
  const post = { method: 'POST', body: 'echo' }
  t.equal((await send(dial(port), { ...post, path: `${local.url}/plain` })).text, 'echo')
  t.equal(
    (await send((await connect(dial(port), `127.0.0.1:${local.port}`)).socket, { ...post, path: '/tunnel' })).text,
    'echo',
  )
})

t.test('links in requests are fetched only from mapped or allowed hosts, redirects included', async (t) => {
  const upstream = await mockUpstream(t)
  const backend = await mockServer(t, ({ url }, response) =>
    url.endsWith('away') ? response.writeHead(302, { location: 'http://other.test/' }).end() : response.end(url),
  )
  const { emulator } = await started(t, { backends: { 'Specs.test': `${backend.url}/base/` } })
  const { fetchLink } = emulator.engine.cloud.core
  t.equal(String(await fetchLink('https://specs.test/api.json?v=1')), '/base/api.json?v=1')
  await t.rejects(fetchLink('https://specs.test/away'), { message: '--allow-host other.test' })
  await t.rejects(fetchLink('https://me:pw@other.test/a?sig=secret'), { message: /fetch https:\/\/other\.test\/a: / })
  await t.rejects(fetchLink(`file://${home}`), { message: 'not an HTTP link' })
  t.same(upstream.seen, [])
})

t.test('a web page cannot drive the control API', async (t) => {
  const { port } = await started(t)
  const reset = async (options) =>
    (await send(dial(port), { method: 'POST', path: '/_fauxzure/reset', host: `localhost:${port}`, ...options })).status
  t.equal(await reset({ host: `rebound.test:${port}` }), 403)
  t.equal(await reset({ host: `127.0.0.1.rebound.test:${port}` }), 403)
  for (const origin of ['https://page.test', 'null', 'http://localhost:3000'])
    t.equal(await reset({ headers: { origin } }), 403, origin)
  t.equal(await reset({ headers: { 'sec-fetch-site': 'cross-site' } }), 403)
  t.equal(await reset({ path: '/subscriptions/s/providers/Microsoft.Web/register', headers: { origin: 'null' } }), 403)
  t.equal(await reset({ headers: { origin: `http://localhost:${port}` } }), 200)
})

const ownAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ internal, family }) => !internal && family === 'IPv4')?.address

t.test(
  'a caller from beyond loopback needs the token and gets nothing forwarded',
  { skip: !ownAddress && 'this machine has only loopback' },
  async (t) => {
    const upstream = await mockUpstream(t)
    for (const token of ['right', undefined]) {
      const emulator = await startEmulator({ host: ownAddress, token, allowedHosts: ['api.example.test'] })
      t.teardown(() => emulator.close())
      const remote = () => dial(new URL(emulator.url).port, ownAddress)
      const status = async (authorization, path = '/_fauxzure/scenarios') =>
        (await send(remote(), { path, headers: { authorization } })).status
      for (const wrong of ['', 'Bearer ', 'Bearer wrong', 'Bearer undefined']) t.equal(await status(wrong), 401)
      t.equal(await status('Bearer right'), token ? 200 : 401)
      t.equal(await status(`Basic ${btoa('anyone:right')}`), token ? 200 : 401)
      const tunnel = await connect(remote(), `localhost:${new URL(emulator.url).port}`)
      t.equal(
        (await send(tunnel.socket, { path: '/_fauxzure/scenarios' })).status,
        401,
        'a tunnel does not make it local',
      )
      for (const host of ['api.example.test', 'registry.terraform.io'])
        t.equal((await connect(remote(), `${host}:443`, DOWNLOAD)).status, 403)
      t.equal((await send(remote(), { path: 'http://api.example.test/' })).status, 403)
    }
    t.same(upstream.seen, [])
  },
)

t.test("a child sees no real credential and no way round the proxy, and keeps the user's roots", async (t) => {
  const { emulator, ca, customDomainCa } = await started(t)
  const roots = join(home, 'roots.pem')
  writeFileSync(roots, tls.rootCertificates[0])
  const hidden =
    'ARM_CLIENT_SECRET ARM_SUBSCRIPTION_ID ARM_ACCESS_KEY ARM_OIDC_TOKEN ARM_METADATA_HOSTNAME AZURE_CONFIG_DIR AZURE_FEDERATED_TOKEN_FILE ACTIONS_ID_TOKEN_REQUEST_TOKEN SYSTEM_ACCESSTOKEN IDENTITY_HEADER MSI_ENDPOINT NO_PROXY no_proxy No_Proxy https_proxy ALL_PROXY grpc_proxy'
  const kept = { PATH: '/bin', TF_VAR_use_proxy: 'true', ARM_SKIP_PROVIDER_REGISTRATION: 'true' }
  const base = {
    ...Object.fromEntries(hidden.split(' ').map((name) => [name, 'REAL'])),
    ...kept,
    SSL_CERT_FILE: roots,
    NODE_EXTRA_CA_CERTS: roots,
  }
  const changes = await clientEnvironment({ url: emulator.url, base })
  const environment = applyChanges(base, changes)
  t.same(
    Object.entries(environment).filter(([, value]) => value.includes('REAL')),
    [],
  )
  t.has(environment, { ...kept, HTTPS_PROXY: emulator.url, https_proxy: emulator.url, FAUXZURE_URL: emulator.url })
  t.ok(environment.ARM_MSI_ENDPOINT.startsWith(emulator.url))
  for (const name of ['SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE']) {
    t.ok(
      [tls.rootCertificates[0], ca, customDomainCa].every((pem) =>
        readFileSync(environment[name], 'utf8').includes(pem),
      ),
      name,
    )
  }
  t.same(await runningServerEnvironment({ url: emulator.url, base }), changes)
  t.same(
    applyChanges(environment, await clientEnvironment({ url: emulator.url, base: environment })),
    environment,
    'nesting changes nothing',
  )
})

t.test('host names parse the same however they are spelled, and never throw', async (t) => {
  const settings = { seed: 1, numRuns: 300 }
  await fc.assert(
    fc.property(fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()), fc.integer({ min: 1, max: 65535 }), (hostname, port) => {
      const parsed = parseAuthority(formatAuthority({ hostname, port }).toUpperCase(), 0)
      return parsed.hostname === hostname.toLowerCase() && parsed.port === port
    }),
    settings,
  )
  await fc.assert(
    fc.property(fc.string(), (text) => !/[^\w.:-]/.test(parseAuthority(text, 0)?.hostname ?? '')),
    settings,
  )
  t.notOk(allowList(['*.example.test'])({ hostname: 'notexample.test', port: 443 }))
  t.throws(() => allowList(['https://example.test']), { message: 'NAME, NAME:PORT or *.NAME' })
})
