// Requests past each limit of docs/limits.md, against a server whose memory is capped.
import t from 'tap'
import { MAX_MEMORIES } from '../../server/scenario-engine/scenarios.ts'
import { SERVICE, service } from '../services/apim/support.ts'
import { GROUP, idOf, location, startAzure } from '../support/azure.ts'
import { project, serve } from '../support/command.ts'

const MB = 2 ** 20
/** Far above what a refusal takes, and far below a hang. */
const DEADLINE_MS = 60_000
const nested = (levels, open = '[', close = ']') => open.repeat(levels) + close.repeat(levels)
const laughs = (levels) =>
  Array.from({ length: levels }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : 'x')}]`).join('\n')
const entities = Array.from({ length: 12 }, (_, n) => `<!ENTITY e${n} "${(n ? `&e${n - 1};` : 'x').repeat(9)}">`).join(
  '',
)

const table = (body) => [idOf('Microsoft.Network/routeTables/a'), body]
const api = (format, value) => [`${SERVICE}/apis/a`, { properties: { path: 'a', format, value } }]
const openApi = (rest) => api('openapi', `openapi: 3.0.1\ninfo: {title: a, version: "1"}\npaths: {}\n${rest}`)
const json = (rest) => api('openapi+json', JSON.stringify({ openapi: '3.0.1', info: { title: 'a' }, ...rest }))
const withPaths = (count, item) =>
  json({ item, paths: Object.fromEntries(Array.from({ length: count }, (_, n) => [`/${n}`, { $ref: '#/item' }])) })
const wadl = (content) =>
  api('wadl-xml', `<application><doc title="a"/><resources><resource>${content}</resource></resources></application>`)
const policy = (value) => [`${SERVICE}/policies/policy`, { properties: { format: 'rawxml', value } }]
const inbound = (statements) => policy(`<policies><inbound>${statements}</inbound></policies>`)
const template = (more) => [
  idOf('Microsoft.Resources/deployments/a'),
  {
    properties: { mode: 'Incremental', template: { $schema: 'a', contentVersion: '1.0.0.0', resources: [], ...more } },
  },
]
const computing = (value, more = {}) =>
  template({ ...more, resources: [{ type: 'A.B/c', apiVersion: '2024-01-01', name: 'a', properties: { value } }] })
const doubling = Array.from({ length: 60 }, (_, n) => [
  `v${n}`,
  n ? `[concat(variables('v${n - 1}'), variables('v${n - 1}'))]` : 'ab',
])
const copy = { name: 'a', count: 801 }

const PAST_A_LIMIT = [
  ['a large body', table(' '.repeat(16 * MB + 1)), 413, /over 16777216 bytes/],
  ['a deep body', table(`{"a":${nested(4 * MB)}}`), 400, /nested more than 128/],
  [
    'a body of many values',
    table(`{"location":"westeurope","a":[${'{},'.repeat(5 * MB)}1]}`),
    400,
    /more than 500000 values/,
  ],
  ['a body of numbered keys', table({ location, a: Array(2e5).fill({ 999: 1 }) }), 400, /expands to more than/],
  [
    'numbered keys in json()',
    computing("[json(variables('a'))]", { variables: { a: ` [${'{"999":1},'.repeat(2e5)}1]` } }),
    400,
    /expands to more than/,
  ],
  ['a template of numbered keys', template({ metadata: Array(2e5).fill({ 999: 1 }) }), 400, /expands to more than/],
  ['a long path', [`${GROUP}${'/a'.repeat(100)}`, {}], 400, /more than 64 segments/],
  ['a loop', template({ resources: [{ type: 'A.B/c', apiVersion: '1', name: 'a', copy }] }), 400, /800/],
  ['a deep expression', computing(`[${nested(2000, 'not(', ')')}]`), 400, /nested more than 100/],
  ['a long expression', computing(`['${'a'.repeat(30_000)}']`), 400, /24576/],
  [
    'a doubling value',
    computing("[variables('v59')]", { variables: Object.fromEntries(doubling) }),
    400,
    /larger than/,
  ],
  [
    'nested ranges',
    computing("[map(range(0,9999), lambda('a', length(map(range(0,9999), lambda('b', 1)))))]"),
    400,
    /more evaluation/,
  ],
  ['a deep template', [template()[0], `{/**/"a":${nested(MB)}}`], 400, /nested|not valid JSON/],
  ['a large document', openApi(`#${'a'.repeat(4 * MB)}`), 400, /up to 4 MB/],
  ['YAML aliases', openApi(laughs(12)), 400, /expands to more than 3000000/],
  ['deep YAML', openApi(`a: ${nested(MB)}`), 400, /nested more than 100/],
  ['YAML of many values', openApi(`a: &a [${'1,'.repeat(1.9 * MB)}]\nb: *a`), 400, /expands to more than 3000000/],
  ['YAML of many objects', openApi(`a: [${':,'.repeat(1.9 * MB)}]`), 400, /expands to more than 3000000/],
  ['YAML that is all mistakes', openApi(`a: ${']'.repeat(MB)}`), 400, /line 4/],
  ['YAML of numbered keys', openApi(`a: [${'{999: 1},'.repeat(4e5)}]`), 400, /expands to more than 3000000/],
  ['schemas of numbered keys', json({ components: { a: Array(7000).fill({ 999: 1 }) } }), 400, /6000000/],
  ['many operations', withPaths(75_001, { get: {} }), 400, /more than 75000 operations/],
  ['many tags', withPaths(1, { get: { tags: Array(75_001).fill('a') } }), 400, /more than 75000 tags/],
  ['parameters read again and again', withPaths(20_000, { get: { parameters: Array(1e5).fill(1) } }), 400, /6000000/],
  [
    'a WADL that repeats itself',
    wadl('<param style="template"/>'.repeat(5e4) + '<resource/>'.repeat(5e4)),
    400,
    /6000000/,
  ],
  ['XML of many attributes', api('wsdl', `<a ${'a="" '.repeat(5e5)}/>`), 400, /more than 400000 tags and attributes/],
  ['YAML lists in lists', openApi(`a:\n${'- '.repeat(MB)}b`), 400, /nested more than 100/],
  ['XML of many tags', api('wsdl', `<a>${'<a/>'.repeat(1e6)}</a>`), 400, /more than 400000 tags/],
  [
    'XML entities in a policy',
    policy(`<!DOCTYPE policies [${entities}]><policies>&e11;</policies>`),
    400,
    /ValidationError/,
  ],
  [
    'XML entities in a WSDL',
    api('wsdl', `<!DOCTYPE a [${entities}]><definitions>&e11;</definitions>`),
    400,
    /entity|DTD|DOCTYPE/i,
  ],
  ['deep XML', inbound(nested(50_000, '<a>', '</a>')), 400, /nested more than 100/],
  ['a large policy', inbound(' '.repeat(MB + 1)), 400, /up to 1024 KB/],
  ['a scenario with aliases', ['/_fauxzure/scenarios', laughs(12), 'POST'], 400, /expands to more than/],
  ['a deep scenario', ['/_fauxzure/scenarios', nested(100_000), 'POST'], 400, /nested more than 64/],
  ['a large scenario', ['/_fauxzure/scenarios', '#'.repeat(300_000), 'POST'], 400, /256 KB/],
  ['a deep snapshot', ['/_fauxzure/snapshot', nested(4 * MB)], 400, /nested/],
]

const JUST_WITHIN = [
  ['as many operations as Azure holds', withPaths(75_000, { get: {} })],
  ['dense YAML', openApi(`components: { a: [${':,'.repeat(428_000)}] }`)],
  ['dense JSON', json({ components: { a: Array(599_000).fill({}) } })],
  ['dense XML', wadl('<a/>😀'.repeat(399_000))],
]

t.test('past a limit comes a refusal that names it, and the server goes on', async (t) => {
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=768' }
  const { url } = await serve(t, ['--ephemeral'], { cwd: project(t), env })
  async function send(path, body, method = 'PUT') {
    const answer = await fetch(url + path + (path.startsWith('/_') ? '' : '?api-version=2024-05-01'), {
      method,
      body: typeof body === 'string' ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(DEADLINE_MS),
    })
    return { status: answer.status, text: (await answer.text()).slice(0, 2000) }
  }
  await send(GROUP, { location })
  await send(SERVICE, service())
  for (const [name, request, status, text] of PAST_A_LIMIT) t.match(await send(...request), { status, text }, name)
  for (const [name, request] of JUST_WITHIN) t.match(await send(...request), { text: /"displayName":"a"/ }, name)

  const note = ['a-'.repeat(40_000), '://'.repeat(20_000), 'name="'.repeat(10_000), '='].join('')
  t.match(await send(...table({ location, note: note.repeat(10) })), { status: 201 })
  t.match(await send('/_fauxzure/resources', undefined, 'GET'), { status: 200 }, 'long text is masked in linear time')
})

t.test('finished operations and what scenarios remember stay bounded', async (t) => {
  const { engine } = await startAzure(t)
  const { store, operations } = engine.cloud.core
  for (let turn = 0; turn < MAX_MEMORIES + 100; turn++) engine.scenarios.remember(`${turn}\na`, true)
  t.ok(engine.scenarios.memory.size <= MAX_MEMORIES)
  t.same(
    [0, MAX_MEMORIES + 99].map((turn) => engine.scenarios.memory.get(`${turn}\na`)),
    [undefined, true],
  )
  for (let turn = 0; turn < 2100; turn++) operations.start({ id: { id: GROUP }, durationMs: 0 }, 'a result')
  operations.settleDue(engine.cloud)
  t.equal(store.table('operations').size, 2000)
})
