import { readFileSync } from 'node:fs'
import { dump } from 'js-yaml'
import t from 'tap'
import { imported, inbound, openApi, SERVICE, startService } from './support.ts'

const WSDL = readFileSync(new URL('../../stacks/apim/tides.wsdl', import.meta.url), 'utf8')
const WADL = `<application xmlns="http://wadl.dev.java.net/2009/02"><doc title="Berths">Für Schiffe</doc>
<resources base="https://berths.example/"><resource path="berths"><resource path="{id: [0-9]+}">
<method name="GET" id="getBerth"><request><param name="day" style="query" required="true" /></request></method>
</resource></resource></resources></application>`
const asSavedOnWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`
const ok = { responses: { 200: { description: 'Größe' } } }

const parameters = [
  { name: 'id', in: 'path', schema: { type: 'integer', format: 'int64' } },
  { $ref: '#/components/parameters/Day' },
  { name: 'limit', in: 'query', schema: { default: 10 } },
]
const content = { 'application/json': { schema: { $ref: '#/components/schemas/Berth' }, example: { id: 1 } } }
const BERTHS = openApi(
  {
    '/berths/{id}': {
      parameters,
      get: { operationId: 'getBerth', summary: 'Liegeplatz prüfen', tags: ['Berths'], responses: { 200: { content } } },
      put: { requestBody: { content }, ...ok },
    },
  },
  {
    servers: [
      { url: 'http://plain.example' },
      { url: 'https://{host}/v1', variables: { host: { default: 'berths.example' } } },
    ],
    components: {
      schemas: { Berth: { type: 'object' } },
      parameters: { Day: { name: 'day', in: 'query', required: true } },
    },
  },
)
const SWAGGER = {
  swagger: '2.0',
  info: { title: 'Berths' },
  host: 'berths.example',
  basePath: '/v1',
  schemes: ['http'],
  paths: {
    '/berths/{id}': {
      get: { operationId: 'getBerth', parameters: [parameters[0], BERTHS.components.parameters.Day], ...ok },
    },
  },
}

t.test('OpenAPI 3 gives the API its name, back end, operations, schema and tags', async (t) => {
  const azure = await startService(t)
  const answer = await azure.call('PUT', `${SERVICE}/apis/berths?api-version=2022-08-01`, {
    properties: imported(BERTHS),
  })
  t.equal(answer.status, 202)
  t.match(await azure.read('apis/berths'), {
    displayName: 'Berths',
    serviceUrl: 'https://berths.example/v1',
    protocols: ['https'],
  })
  t.same(await azure.names('apis/berths/operations'), ['getBerth', 'put-berths-id-day-day'])
  const [schemaId] = await azure.names('apis/berths/schemas')
  t.match(await azure.read('apis/berths/operations/getBerth'), {
    displayName: 'Liegeplatz prüfen',
    urlTemplate: '/berths/{id}?day={day}',
    templateParameters: [{ name: 'id', type: 'integer', description: 'Format - int64.' }, { name: 'day' }],
    request: { queryParameters: [{ name: 'limit', defaultValue: '10' }] },
    responses: [
      {
        statusCode: 200,
        representations: [{ schemaId, typeName: 'Berth', examples: { default: { value: { id: 1 } } } }],
      },
    ],
  })
  t.same(await azure.names('apis/berths/operations/getBerth/tags'), ['Berths'])
  const { sequence } = azure.engine.requests.list().findLast(({ method }) => method === 'PUT')
  t.equal(azure.engine.changes.list().at(-1).request, sequence, 'the change log names the request')
})

for (const [format, text, serviceUrl] of [
  ['openapi', dump(BERTHS), 'https://berths.example/v1'],
  ['openapi+json', JSON.stringify(BERTHS, undefined, 1), 'https://berths.example/v1'],
  ['openapi', dump(SWAGGER), 'http://berths.example/v1'],
  ['swagger-json', JSON.stringify(SWAGGER), 'http://berths.example/v1'],
  ['wadl-xml', WADL, 'https://berths.example/'],
]) {
  t.test(`${format} with a BOM and CRLF, inline and behind a link`, async (t) => {
    const azure = await startService(t, { fetchLink: async () => Buffer.from(asSavedOnWindows(text)) })
    const linkFormat = { 'swagger-json': 'swagger-link-json', 'wadl-xml': 'wadl-link-json' }[format] ?? `${format}-link`
    for (const sent of [imported(asSavedOnWindows(text), format), imported('https://docs.example/a', linkFormat)]) {
      t.match(await azure.write('apis/berths', sent), { displayName: 'Berths', serviceUrl })
      t.equal((await azure.read('apis/berths/operations/getBerth')).urlTemplate, '/berths/{id}?day={day}')
      await azure.delete(`${SERVICE}/apis/berths`)
    }
  })
}

t.test('WSDL passes SOAP through, or becomes REST', async (t) => {
  const azure = await startService(t)
  const soap = await azure.write('apis/tides', imported(asSavedOnWindows(WSDL), 'wsdl', { apiType: 'soap' }))
  t.match(soap, { displayName: 'Tides', type: 'soap', serviceUrl: 'https://tides.harbour.example/soap' })
  t.match(await azure.read('apis/tides/operations/HighWater'), {
    urlTemplate: '/?soapAction=urn:harbour:tides/HighWater',
    description: 'Höchster Pegel des Tages',
  })
  await azure.write('apis/tides', imported(WSDL, 'wsdl', { apiType: 'http' }))
  t.equal((await azure.read('apis/tides/operations/HighWater')).urlTemplate, '/HighWater')
})

t.test(
  'another import keeps matching operations and their policies, and takes the back end unless it is sent',
  async (t) => {
    const azure = await startService(t)
    const version = (ids, more?) =>
      imported(
        openApi(
          Object.fromEntries(Object.entries(ids).map(([path, operationId]) => [path, { get: { operationId, ...ok } }])),
          { servers: [{ url: 'http://0.0.0.0:8080' }] },
        ),
        'openapi+json',
        more,
      )
    const real = { serviceUrl: 'https://real.example' }
    await azure.write('apis/berths', version({ '/a': 'a', '/b': 'b', '/c': 'c', '/d': 'd' }, real))
    for (const name of ['a', 'c']) await azure.write(`apis/berths/operations/${name}/policies/policy`, inbound(''))
    t.match(await azure.write('apis/berths', version({ '/a': 'b', '/b': 'a', '/c': 'renamed' }, real)), real)
    t.same(await azure.names('apis/berths/operations'), ['a', 'b', 'renamed'])
    for (const name of ['a', 'renamed'])
      t.same(await azure.names(`apis/berths/operations/${name}/policies`), ['policy'])
    t.equal((await azure.write('apis/berths', version({}))).serviceUrl, 'http://0.0.0.0:8080')
  },
)

t.test('YAML as people write it', async (t) => {
  const azure = await startService(t)
  const text = `openapi: 3.0.3
info: {
  title: Berths
}
x-shared: &shared
  summary: first
  summary: 2027-01-01
paths:
  /a:
    get: { <<: *shared, operationId: a }
---
`
  await azure.write('apis/berths', imported(text, 'openapi'))
  t.equal((await azure.read('apis/berths/operations/a')).displayName, '2027-01-01')
})

t.test('a host or a scheme that is no text is left out', async (t) => {
  const azure = await startService(t)
  const odd = { toString: 1 }
  const written = await azure.write('apis/berths', imported({ ...SWAGGER, host: odd, schemes: [odd] }, 'swagger-json'))
  t.same([written.serviceUrl, written.protocols], [undefined, ['https']])
})

t.test('a link to a host that was not allowed names the flag', async (t) => {
  const azure = await startService(t)
  const { body } = await azure.call('PUT', `${SERVICE}/apis/berths`, {
    properties: imported('https://docs.example/a', 'openapi-link'),
  })
  t.match(body.error.message, /--allow-host|--backend/)
})

t.test('a bad document is refused with its cause, and changes nothing', async (t) => {
  const azure = await startService(t)
  const laughs = [...Array(12).keys()].map((n) => `k${n}: &a${n} [${n ? Array(9).fill(`*a${n - 1}`) : 'x'}]`).join('\n')
  const entity = '<!DOCTYPE a [<!ENTITY x SYSTEM "file:///none">]><application>&x;</application>'
  // biome-ignore format: one case a line
  for (const [text, format, cause] of [
    ['openapi: [3', 'openapi', /unexpected end .* at line 2, column 1/],
    [laughs, 'openapi', /expands to more than/],
    ['a: 1\n---\nb: 2', 'openapi', /more than one YAML document/],
    [openApi(Object.fromEntries([...Array(2000).keys()].map((n) => [`/${n}`, { $ref: '#/x' }])), { x: { get: { description: 'a'.repeat(50_000) } } }), 'openapi+json', /expands to more than/],
    [openApi({ '/a': { get: { parameters: [{ name: 'a', in: 'query', schema: { default: 'b', enum: ['a'] } }] } } }), 'openapi+json', /not among its values/],
    ['a: &a [*a]', 'openapi', /nested more than 100/],
    [`{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, 'openapi+json', /nested more than 100/],
    [`a: ${'['.repeat(5000)}${']'.repeat(5000)}`, 'openapi', /Parsing error/],
    [' '.repeat(4 * 2 ** 20 + 1), 'openapi', /4 MB/],
    [{ ...BERTHS, openapi: '4.0.0' }, 'openapi+json', /'4.0.0' is not supported/],
    [{ ...BERTHS, info: {} }, 'openapi+json', /title/],
    [openApi({ '/a': { $ref: 'other.yaml#/a' } }), 'openapi+json', /leaves the document/],
    [openApi({ '/a': { $ref: '#/paths/~1a' } }), 'openapi+json', /cannot be resolved/],
    [openApi({ '/{id}': { get: ok } }), 'openapi+json', /template parameters/],
    [openApi({ '/a': { get: ok }, '/A': { get: ok } }), 'openapi+json', /same method and URL template/],
    [entity, 'wadl-xml', /entity isn't defined/],
    ['<a>'.repeat(101), 'wsdl', /nested more than 100/],
    [WSDL.replace('binding="tns:TidesBinding"', 'binding="tns:None"'), 'wsdl', /no binding named None/],
  ]) {
    const changes = azure.engine.changes.list().length
    const { status, body } = await azure.call('PUT', `${SERVICE}/apis/berths`, { properties: imported(text, format) })
    t.match([status, body.error.details[0].message, azure.engine.changes.list().length], [400, cause, changes], String(cause))
  }
})

t.test('an import of 5,000 operations reads the store in proportion to its size', async (t) => {
  async function readsFor(count) {
    const azure = await startService(t)
    const paths = Object.fromEntries(
      [...Array(count).keys()].map((n) => [`/${n}`, { get: { operationId: 'same', tags: ['all'], ...ok } }]),
    )
    const { table } = azure.cloud.core.records
    const { get } = table
    let reads = 0
    table.get = (key) => ++reads && get(key)
    for (let round = 0; round < 2; round++) await azure.write('apis/berths', imported(openApi(paths)))
    t.equal((await azure.get(`${SERVICE}/apis/berths/operations?$top=1`)).count, count)
    return reads
  }
  t.ok((await readsFor(5000)) < 11 * (await readsFor(500)))
})

t.test('what is exported can be downloaded and imported again', async (t) => {
  const azure = await startService(t)
  await azure.write('apis/berths', imported(BERTHS))
  await azure.write('apis/tides', imported(WSDL, 'wsdl', { path: 'tides', apiType: 'soap' }))
  const download = (link) => {
    const { origin, host, pathname, search } = new URL(link)
    return azure.engine.dataPlaneFor(host)({ method: 'GET', origin, url: pathname + search, headers: {} })
  }
  const linkTo = async (name, format) => (await azure.read(`apis/${name}?export=true&format=${format}-link`)).value.link
  const routesOf = async (name) =>
    (await azure.get(`${SERVICE}/apis/${name}/operations`)).value.map(({ name, properties }) => [
      name,
      properties.method,
      properties.urlTemplate,
    ])
  for (const [name, format, importFormat] of [
    ['berths', 'openapi', 'openapi'],
    ['berths', 'openapi+json', 'openapi+json'],
    ['berths', 'swagger', 'swagger-json'],
    ['berths', 'wadl', 'wadl-xml'],
    ['tides', 'wsdl', 'wsdl'],
  ]) {
    const { body } = await download(await linkTo(name, format))
    const copy = await azure.write(
      'apis/copy',
      imported(body, importFormat, { path: 'copy', displayName: 'Copy', apiType: name === 'tides' ? 'soap' : 'http' }),
    )
    t.equal(copy.serviceUrl, `https://harbour.azure-api.net/${name}`)
    t.same(await routesOf('copy'), await routesOf(name), format)
  }
  const link = await linkTo('berths', 'openapi')
  t.equal((await download(link.replace('berths', 'tides'))).status, 403)
  azure.engine.advanceClock(301_000)
  t.equal((await download(link)).status, 403)
})
