import { once } from 'node:events'
import http from 'node:http'
import t from 'tap'
import { Directory } from '../../server/gateway/routing/directory.ts'
import { gatewayListener } from '../../server/gateway/traffic/listener.ts'
import { connect, dial, mockServer, mockUpstream, secure, send } from '../edge/support.ts'
import { service, serviceId } from '../services/apim/support.ts'
import {
  ADDRESS,
  DESTINATION,
  FRONT_DOOR,
  frontDoorBody,
  GATEWAY,
  gatewayBody,
  listener,
  NETWORK,
  named,
  network,
  part,
  putGatewayGround,
  routingRule,
  rule,
} from '../services/network/delivery/support.ts'
import { idOf } from '../support/azure.ts'
import { API_HOST, startApiGateway } from './support.ts'

// Whatever the emulator might send to a real host would arrive here.
const upstream = await mockUpstream(t)
let lastAnswer: http.ServerResponse
const own = await mockServer(t, (request, response) => {
  lastAnswer = response
  response.writeHead(200, {
    'x-host': request.headers.host,
    'set-cookie': ['a=1', 'b=2'],
    location: 'https://inner.example/next',
  })
  response.flushHeaders()
  request.pipe(response)
})
const closed = http.createServer()
await once(closed.listen(0, '127.0.0.1'), 'listening')
const backends = { 'own.example': `${own.url}/below`, 'down.example': `http://127.0.0.1:${closed.address().port}` }
closed.close()
const azure = await startApiGateway(t, { backends, allowedHosts: ['*.example'] })
const { call, trace, engine } = azure
await putGatewayGround(azure)
const { ipAddress, dnsSettings } = engine.cloud.get(ADDRESS).properties

const pool = (name, ...hosts) => named(name, { backendAddresses: hosts.map((fqdn) => ({ fqdn })) })
const to = (name, settings = 'plain') => ({
  backendAddressPool: part(`backendAddressPools/${name}`),
  backendHttpSettings: part(`backendHttpSettingsCollection/${settings}`),
})
const settings = (name, more = {}) => named(name, { port: 80, protocol: 'Http', ...more })

/** A gateway with the one site `site.example`, whose pool has these hosts. */
const putSite = (hosts, { setting = {}, routing = {}, ...more } = {}) =>
  azure.put(
    GATEWAY,
    gatewayBody({
      backendAddressPools: [pool('servers', ...hosts), pool('images', 'images.example')],
      backendHttpSettingsCollection: [settings('plain', setting), settings('moved', { path: '/override/' })],
      httpListeners: [listener('site', { hostName: 'site.example' })],
      requestRoutingRules: [rule('site', 1, routing)],
      ...more,
    }),
  )
const byPath = (pathRules, more = {}) => ({
  routing: {
    ruleType: 'PathBasedRouting',
    urlPathMap: part('urlPathMaps/map'),
    backendAddressPool: undefined,
    backendHttpSettings: undefined,
  },
  urlPathMaps: [
    named('map', {
      defaultBackendAddressPool: DESTINATION.backendAddressPool,
      defaultBackendHttpSettings: DESTINATION.backendHttpSettings,
      pathRules,
      ...more,
    }),
  ],
})

t.test('Application Gateway: listeners, host names and priority', async (t) => {
  const hosts = { exact: ['a.shop.example'], wild: ['*.shop.example', 'app?.other.example'], any: [], side: [] }
  const putWith = (priorities) =>
    azure.put(
      GATEWAY,
      gatewayBody({
        frontendPorts: [named('http', { port: 80 }), named('side', { port: 8080 })],
        backendAddressPools: Object.keys(hosts).map((name) => pool(name, `${name}.example`)),
        httpListeners: Object.entries(hosts).map(([name, hostNames]) =>
          listener(name, { hostNames, ...(name === 'side' && { frontendPort: part('frontendPorts/side') }) }),
        ),
        requestRoutingRules: Object.keys(hosts).map((name, index) => rule(name, priorities[index], to(name))),
      }),
    )
  const backendOf = async (url, options?) => (await call(url, options)).json.backend.replace('.example', '')
  await putWith([1, 2, 3, 4])
  const cases = {
    'a.shop.example': 'exact',
    'b.shop.example': 'wild',
    'app1.other.example': 'wild',
    [ipAddress]: 'any',
    [dnsSettings.fqdn]: 'any',
    [`${ipAddress}:8080`]: 'side',
  }
  for (const [host, expected] of Object.entries(cases)) t.equal(await backendOf(`http://${host}/`), expected, host)
  t.equal(await backendOf(`http://${ipAddress}/`, { host: 'a.shop.example' }), 'exact', 'by address, with a Host')
  const { socket } = await connect(dial(azure.port), `${ipAddress}:80`)
  t.equal((await send(socket, { host: 'b.shop.example' })).json.backend, 'wild.example', 'through a tunnel')
  t.match((await send(dial(azure.port), { host: `a.shop.example:${azure.port}`, path: '/p?q' })).json, {
    url: 'http://exact.example/p?q',
    headers: {
      'x-forwarded-for': /^127.0.0.1:\d+$/,
      'x-forwarded-proto': 'http',
      'x-forwarded-port': '80',
      'x-original-url': '/p?q',
    },
  })
  t.same(trace(), [
    'application-gateway edge',
    'listener exact',
    'rule exact',
    'pool exact, settings plain',
    'to GET http://exact.example/p?q (echo)',
  ])
  await t.rejects(call(`http://${ipAddress}:81/`), { code: 'ECONNRESET' }, 'nothing listens on another port')

  await azure.put(network('dnsZones/zone.example'), { location: 'global' })
  await azure.put(network('dnsZones/zone.example/A/www'), {
    properties: { TTL: 60, ARecords: [{ ipv4Address: ipAddress }] },
  })
  t.equal(await backendOf('http://www.zone.example/'), 'any', 'by a record in a zone that the emulator holds')
  await putWith([2, 1, 3, 4])
  t.equal(await backendOf('http://a.shop.example/'), 'wild', 'a wildcard with a better priority hides an exact name')
})

t.test('Application Gateway: path maps, redirects and back-end settings', async (t) => {
  const redirecting = (name) =>
    named(name, { paths: [`/${name}/*`], redirectConfiguration: part(`redirectConfigurations/${name}`) })
  await putSite(['servers.example'], {
    ...byPath([
      named('images', { paths: ['/images*'], ...to('images', 'moved') }),
      named('hidden', { paths: ['/images/big/*'], ...DESTINATION }),
      redirecting('old'),
      redirecting('bare'),
    ]),
    setting: { port: 8443, protocol: 'Https', pickHostNameFromBackendAddress: true },
    redirectConfigurations: [
      named('old', {
        redirectType: 'Permanent',
        targetUrl: 'https://new.example/',
        includePath: true,
        includeQueryString: true,
      }),
      named('bare', { redirectType: 'Temporary', targetUrl: 'https://new.example/start' }),
    ],
  })
  t.match((await call('http://site.example/IMAGES/big/a.png')).json, {
    url: 'http://images.example/override/big/a.png',
    headers: { host: 'site.example' },
  })
  t.equal((await call('http://site.example/%69mages/%61')).json.url, 'http://images.example/override/%61', 'escapes')
  t.match((await call('http://site.example/else')).json, {
    url: 'https://servers.example:8443/else',
    headers: { host: 'servers.example' },
  })
  t.match(await call('http://site.example/old/a?b'), {
    status: 301,
    headers: { location: 'https://new.example/old/a?b' },
  })
  t.match(await call('http://site.example/bare/a?b'), { status: 307, headers: { location: /start$/ } })
  t.equal((await call(`http://${ipAddress}/`)).status, 404, 'no listener takes this host')

  await putSite(['a.example', 'b.invalid', 'c.example'], { setting: { cookieBasedAffinity: 'Enabled' } })
  const [first, second] = [await call('http://site.example/'), await call('http://site.example/')]
  t.same([first.json.backend, second.json.backend], ['a.example', 'c.example'], 'reachable hosts take turns')
  const cookie = second.headers['set-cookie'][0].split(';')[0]
  t.equal(
    (await call('http://site.example/', { headers: { cookie } })).json.backend,
    'c.example',
    'unless a cookie names one',
  )
  for (const hosts of [[], ['box.invalid'], ['down.example']]) {
    await putSite(hosts)
    t.match(
      await call('http://site.example/', { method: 'POST', body: 'x' }),
      { status: 502, text: 'Microsoft-Azure-Application-Gateway/v2' },
      `[${hosts}]`,
    )
  }
})

t.test('Application Gateway: rewrites', async (t) => {
  const rewriteRules = [
    {
      name: 'url',
      ruleSequence: 1,
      conditions: [{ variable: 'var_uri_path', pattern: '^/PIC/(\\d+)', ignoreCase: true }],
      actionSet: {
        urlConfiguration: {
          modifiedPath: '/images/{var_uri_path_1}',
          modifiedQueryString: 'from={var_host}',
          reroute: true,
        },
      },
    },
    {
      name: 'slow',
      ruleSequence: 2,
      conditions: [{ variable: 'http_req_X-Long', pattern: '^(a+)+$' }],
      actionSet: { requestHeaderConfigurations: [{ headerName: 'x-a', headerValue: 'b' }] },
    },
    {
      name: 'answer',
      ruleSequence: 3,
      conditions: [{ variable: 'http_resp_Location', pattern: '//inner.example(.*)' }],
      actionSet: {
        responseHeaderConfigurations: [
          { headerName: 'Location', headerValue: 'http://{var_host}{http_resp_Location_1}' },
          { headerName: 'Set-Cookie', headerValue: '' },
        ],
      },
    },
    {
      name: 'host',
      ruleSequence: 4,
      actionSet: { requestHeaderConfigurations: [{ headerName: 'Host', headerValue: '{var_client_ip}' }] },
    },
  ]
  await putSite(['own.example'], {
    ...byPath([named('images', { paths: ['/images/*'], ...to('images') })], {
      defaultRewriteRuleSet: part('rewriteRuleSets/set'),
    }),
    rewriteRuleSets: [named('set', { rewriteRules })],
  })
  t.equal((await call('http://site.example/pic/12?x')).json.url, 'http://images.example/images/12?from=site.example')
  const { headers } = await call('http://site.example/', { headers: { 'x-long': `${'a'.repeat(5000)}!` } })
  t.same(
    [headers.location, headers['set-cookie'], headers['x-host']],
    ['http://site.example/next', undefined, '127.0.0.1'],
  )
})

t.test('a mapped back end streams both ways', async (t) => {
  await putSite(['own.example'])
  const request = http.request({
    port: azure.port,
    method: 'POST',
    path: '/up/../live?a',
    headers: { host: 'site.example' },
    agent: false,
  })
  request.write('one')
  const [response] = await once(request, 'response')
  t.equal(String(await once(response, 'data')), 'one', 'the answer begins before the request has ended')
  request.end('two')
  t.equal(String(await response.toArray()), 'two')
  t.same(
    [own.seen.at(-1), response.headers['x-host'], response.headers['set-cookie']],
    ['POST /below/live?a', 'site.example', ['a=1', 'b=2']],
  )
})

t.test('a body that is too large, and a side that leaves', async (t) => {
  const large = { method: 'POST', body: Buffer.alloc(17 * 2 ** 20) }
  await putSite(['echo.example'])
  t.equal((await azure.emulator.fetch('http://site.example/', large)).status, 413)
  await putSite(['own.example'])
  t.equal((await call('http://site.example/', large)).text.length, large.body.length, 'a stream has no limit')

  for (const leaving of ['caller', 'back end']) {
    const request = http.request({ port: azure.port, method: 'POST', headers: { host: 'site.example' }, agent: false })
    request.on('error', () => undefined).write('open')
    const [response] = await once(request, 'response')
    const [gone, other] =
      leaving === 'caller' ? [request, lastAnswer] : [lastAnswer, response.resume().on('error', () => undefined)]
    const closing = new Promise((resolve) => other.once('close', resolve))
    gone.destroy()
    await t.resolves(closing, `when the ${leaving} leaves, the other side is closed`)
  }
})

t.test('a gateway behind a gateway is served in process', async (t) => {
  const api = await azure.apiWith({ inbound: '<base />' })
  await putSite([API_HOST], { setting: { port: 443, protocol: 'Https', pickHostNameFromBackendAddress: true } })
  t.match((await call(`http://site.example/${api.api}/x`, { method: 'POST', body: 'through' })).json, {
    url: /example\/base\/x$/,
    body: 'through',
  })
  t.same(
    trace().filter((line) => /edge|harbour$/.test(line)),
    ['application-gateway edge', 'api-management harbour'],
  )
  await putSite([API_HOST], { setting: { port: 443, protocol: 'Https' } })
  t.equal(
    (await call(`http://site.example/${api.api}/x`)).status,
    404,
    'API Management needs one of its own host names',
  )
  const inNetwork = {
    virtualNetworkType: 'Internal',
    virtualNetworkConfiguration: { subnetResourceId: `${NETWORK}/subnets/other` },
  }
  await azure.put(serviceId('inner'), service('Premium', inNetwork))
  const [privateAddress] = engine.cloud.get(serviceId('inner')).properties.privateIPAddresses
  await putSite([privateAddress], { setting: { port: 443, protocol: 'Https', hostName: 'inner.azure-api.net' } })
  await call('http://site.example/status-0123456789abcdef')
  t.equal(trace().at(-1), 'api-management inner', 'by its private address')
  await putSite([dnsSettings.fqdn])
  t.match(await call('http://site.example/'), { status: 508, text: '8 gateways' }, 'a loop ends')
})

t.test('classic Front Door', async (t) => {
  const configured = (name, pattern, routeConfiguration) =>
    named(name, { ...routingRule(name, pattern).properties, routeConfiguration })
  const backendPool = { id: `${FRONT_DOOR}/backendPools/Servers` }
  await azure.put(
    FRONT_DOOR,
    frontDoorBody({
      backendPools: [
        named('Servers', {
          backends: [
            { address: 'first.invalid', priority: 1 },
            { address: 'second.example', priority: 2, httpPort: 81, backendHostHeader: 'inner.example' },
            { address: 'third.example', priority: 3 },
          ],
        }),
      ],
      routingRules: [
        routingRule('all', '/abc/*'),
        configured('deeper', '/abc/def/*', {
          backendPool,
          customForwardingPath: '/fwd/',
          forwardingProtocol: 'HttpOnly',
        }),
        configured('exact', '/abc/def/', {
          '@odata.type': '#Microsoft.Azure.FrontDoor.Models.FrontdoorRedirectConfiguration',
          redirectType: 'Moved',
          customHost: 'new.example',
        }),
      ],
    }),
  )
  const ask = (path) => call(`https://harbour.azurefd.net${path}`)
  t.match((await ask('/abc/x')).json, {
    url: 'https://second.example/abc/x',
    headers: { host: 'inner.example', 'x-forwarded-host': 'harbour.azurefd.net', 'x-azure-fdid': /-/ },
  })
  t.equal((await ask('/ABC/def/g')).json.url, 'http://second.example:81/fwd/g')
  t.match(await ask('/abc/def/?q'), { status: 301, headers: { location: 'https://new.example/abc/def/?q' } })
  t.equal((await ask('/other')).status, 404)
})

t.test('Front Door Standard', async (t) => {
  const PROFILE = idOf('Microsoft.Cdn/profiles/door')
  const write = (path, properties = {}) => azure.put(`${PROFILE}/${path}`, { properties })
  const link = (path) => ({ id: `${PROFILE}/${path}` })
  await azure.put(PROFILE, { location: 'global', sku: { name: 'Standard_AzureFrontDoor' } })
  const { hostName } = (await azure.put(`${PROFILE}/afdEndpoints/main`, { location: 'global' })).properties
  await write('originGroups/web')
  await write('originGroups/web/origins/heavy', { hostName: 'heavy.example', weight: 200 })
  await write('originGroups/web/origins/light', { hostName: 'light.example', weight: 100 })
  await write('customDomains/www', { hostName: 'www.door.example' })
  await write('ruleSets/rules')
  const when = (name, operator, value) => [{ name, parameters: { operator, matchValues: [value] } }]
  const rules = {
    old: [
      when('UrlPath', 'BeginsWith', '/old'),
      'UrlRedirect',
      { redirectType: 'Found', customPath: '/new/{url_path:4}' },
    ],
    docs: [[], 'UrlRewrite', { sourcePattern: '/docs', destination: '/v2', preserveUnmatchedPath: true }],
    mark: [
      when('RequestMethod', 'Equal', 'GET'),
      'ModifyResponseHeader',
      { headerAction: 'Overwrite', headerName: 'x-mark', value: '{hostname}' },
    ],
    odd: [when('QueryString', 'RegEx', '^odd$'), 'OriginGroupOverride', {}],
  }
  for (const [order, [name, [conditions, action, parameters]]] of Object.entries(rules).entries()) {
    await write(`ruleSets/rules/rules/${name}`, { order, conditions, actions: [{ name: action, parameters }] })
  }
  await write('afdEndpoints/main/routes/all', {
    originGroup: link('originGroups/web'),
    originPath: '/site',
    linkToDefaultDomain: 'Enabled',
    httpsRedirect: 'Enabled',
    customDomains: [link('customDomains/www')],
    ruleSets: [link('ruleSets/rules')],
  })

  const urls = []
  while (urls.length < 3) urls.push((await call(`https://${hostName}/a`)).json.url)
  t.same(urls.sort(), ['https://heavy.example/site/a', 'https://heavy.example/site/a', 'https://light.example/site/a'])
  t.match(await call(`http://${hostName}/a?b`), { status: 307, headers: { location: `https://${hostName}/a?b` } })
  t.match(await call(`https://${hostName}/old/x`), { status: 302, headers: { location: `https://${hostName}/new/x` } })
  t.match(await call(`https://${hostName}/?odd`), { status: 501, text: 'OriginGroupOverride' })
  const { socket } = await connect(dial(azure.port), 'www.door.example:443')
  const secured = await secure(socket, { ca: azure.customDomainCa, servername: 'www.door.example' })
  t.match(await send(secured, { host: 'www.door.example', path: '/docs/x' }), {
    json: { url: /example\/v2\/x$/ },
    headers: { 'x-mark': 'www.door.example' },
  })
})

t.test('gateways call no real back end', async (t) => {
  const unmapped = await mockServer(t)
  const calling = async (sections, serviceUrl) => (await azure.apiWith(sections, { serviceUrl }))()
  for (const url of [
    unmapped.url,
    `http://localhost:${unmapped.port}`,
    'https://allowed.example',
    `${azure.emulator.url}/_fauxzure/health`,
  ]) {
    const answers = [
      await calling({ inbound: '<base />' }, url),
      await calling({ inbound: `<set-backend-service base-url="${url}" />` }, 'https://a.example'),
      await calling({ backend: `<send-request><set-url>${url}</set-url></send-request>` }, 'https://a.example'),
    ]
    t.same(
      answers.map(({ json }) => json.backend),
      Array(3).fill(new URL(url).hostname),
      url,
    )
  }
  const redirected = await mockServer(t, (_, response) => response.writeHead(302, { location: unmapped.url }).end())
  const other = await startApiGateway(t, { backends: { 'own.example': redirected.url } })
  const following = await other.apiWith(
    { backend: '<forward-request follow-redirects="true" />' },
    { serviceUrl: 'https://own.example' },
  )
  t.equal((await following()).json.backend, '127.0.0.1', 'a redirect from a mapped one is judged again')
  await putSite(['127.0.0.1'], { setting: { port: unmapped.port } })
  t.equal((await call('http://site.example/')).json.backend, '127.0.0.1')
  t.same([unmapped.seen, upstream.seen], [[], []])

  await putSite(['own.example'])
  const before = own.seen.length
  const serve = gatewayListener(
    { engine, backends: new Map([['own.example', new URL(own.url)]]) },
    new Directory(engine.cloud),
  )
  const fromAfar = { hostname: 'site.example', port: 80, origin: 'http://site.example', isFromLoopback: false }
  const remote = await mockServer(t, (request, response) => serve(request, response, fromAfar))
  t.same(
    [(await send(dial(remote.port), {})).status, own.seen.length],
    [403, before],
    'nothing is forwarded for another machine',
  )
})
