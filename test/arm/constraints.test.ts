// Each kind of constraint, as one row, on types that no real service models.
import t from 'tap'
import { defineRules } from '../../server/arm/rules/rule.ts'
import { Tiers } from '../../server/arm/rules/tiers.ts'
import { WorldwideNames } from '../../server/arm/rules/worldwide-names.ts'
import { defineType } from '../../server/arm/service.ts'
import { resourceServices } from '../../server/services/resources/index.ts'
import { GROUP, idOf, location, SUBSCRIPTION, startAzure } from '../support/azure.ts'

const BOX = 'Microsoft.Toys/boxes'
const TOY = `${BOX}/toys`
const box = (name = 'a') => idOf(`${BOX}/${name}`)
const DAY_MS = 86_400_000

const tiers = new Tiers('sku.name', { Basic: { maxToys: 1 }, Premium: { maxToys: 2, hasLid: true } })

function startWith(t, row, { type = {}, service = {}, options = {} } = {}) {
  const rules = defineRules({ code: 'Refused' }, BOX, { row: { summary: '', message: 'No.', ...row } })
  const toys = { rules: [rules], types: [defineType({ type: BOX, ...type }), defineType({ type: TOY })], ...service }
  return startAzure(t, options, { services: [...resourceServices, toys], scenarios: [] })
}

const body = ({ sku = 'Basic', ...properties }) => ({ location, sku: { name: sku }, properties })

async function messageOf(azure, ...request) {
  return (await azure.refuses('row', ...request)).body.error.message
}

const onCreation = {
  required: [{ required: 'properties.size' }, [{ size: 0 }, { size: false }], [{}, { size: '' }, { size: [] }]],
  'required, in each item of a list': [
    { required: 'properties.items.size' },
    [{ items: [] }, { items: [{ size: 1 }] }],
    [{ items: [{ size: 1 }, {}] }],
  ],
  exactlyOneOf: [{ exactlyOneOf: ['properties.a', 'properties.b'] }, [{ a: 1 }, { b: 1 }], [{}, { a: 1, b: 1 }]],
  oneOf: [
    { field: 'properties.colour', oneOf: ['Red'] },
    [{}, { colour: 'RED' }, { colour: ['red'] }],
    [{ colour: 'Blue' }, { colour: ['Red', 'Blue'] }],
  ],
  range: [
    { field: 'properties.size', range: [1, 5] },
    [{}, { size: 1 }, { size: 5 }],
    [{ size: 0 }, { size: 6 }, { size: 'large' }],
  ],
  maxLength: [
    { field: 'properties.x', maxLength: 2 },
    [{}, { x: 'ab' }, { x: [1, 2] }],
    [{ x: 'abc' }, { x: [1, 2, 3] }],
  ],
  pattern: [{ field: 'properties.x', pattern: /^a+$/ }, [{}, { x: 'aa' }], [{ x: 'A' }]],
  'a pattern for a required field': [
    { field: 'properties.x', pattern: /^a*$/, isRequired: true },
    [{ x: 'a' }],
    [{}, { x: '' }],
  ],
  distinct: [
    { distinct: 'properties.items.name' },
    [{}, { items: [{ name: 'a' }, { name: 'b' }, {}, {}] }],
    [{ items: [{ name: 'a' }, { name: 'A' }] }],
  ],
  needs: [
    { when: { 'properties.lid': true }, needs: { 'properties.hinge': true } },
    [{}, { lid: false }, { lid: true, hinge: 'brass' }],
    [{ lid: true }, { lid: 'tin', hinge: '' }],
  ],
  forbids: [
    { forbids: { 'sku.name': { not: 'premium' }, 'properties.colour': ['Gold', 'Silver'] } },
    [{ colour: 'Red' }, { sku: 'Premium', colour: 'Gold' }],
    [{ colour: 'gold' }],
  ],
  "a tier's feature": [
    { when: { 'properties.lid': true }, tier: tiers.having('hasLid') },
    [{}, { sku: 'premium', lid: true }, { sku: 'Newer', lid: true }],
    [{ lid: true }],
  ],
  'named tiers': [{ tier: tiers.among('Premium') }, [{ sku: 'PREMIUM' }], [{}, { sku: 'Newer' }]],
  "a tier's limit": [
    { field: 'properties.size', range: [0, tiers.limit('maxToys')] },
    [{ size: 1 }, { sku: 'Premium', size: 2 }, { sku: 'Newer', size: 9 }],
    [{ size: 2 }],
  ],
  'several cases': [
    { when: { 'properties.lid': true }, cases: [{ required: 'properties.a' }, { required: 'properties.b' }] },
    [{}, { lid: true, a: 1, b: 1 }],
    [
      { lid: true, a: 1 },
      { lid: true, b: 1 },
    ],
  ],
}

for (const [kind, [row, accepted, refused]] of Object.entries(onCreation)) {
  t.test(kind, async (t) => {
    const azure = await startWith(t, row)
    for (const fields of refused) await azure.refuses('row', 'PUT', box(), body(fields))
    for (const fields of accepted) await t.resolves(azure.put(box(), body(fields)), JSON.stringify(fields))
    const lenient = await startWith(t, row, { options: { disabledRules: ['row'] } })
    await t.resolves(lenient.put(box(), body(refused[0])), 'accepted with the rule off')
  })
}

t.test('an immutable field', async (t) => {
  const azure = await startWith(t, { immutable: 'properties.zones', message: '{key}: {previous} to {value}' })
  await azure.put(box(), body({ zones: ['a', 'b'] }))
  t.equal(await messageOf(azure, 'PUT', box(), body({ zones: ['a'] })), 'zones: a, b to a')
  await azure.refuses('row', 'PUT', box(), body({}))
  await azure.refuses('row', 'PATCH', box(), { properties: { zones: ['c'] } })
  await t.resolves(azure.put(box(), body({ zones: ['B', 'a'] })), 'order and letter case are no change')
})

t.test('allowed changes', async (t) => {
  const azure = await startWith(t, { field: 'sku.name', changes: { Premium: ['Gold'] } })
  await azure.put(box(), body({}))
  await azure.put(box(), body({ sku: 'Premium' }))
  await azure.refuses('row', 'PUT', box(), body({ sku: 'Basic' }))
  await t.resolves(azure.put(box(), body({ sku: 'gold' })))
})

t.test('a retirement', async (t) => {
  const row = { when: { 'sku.name': 'Basic' }, retiredFrom: '2027-01-02', message: '{sku.name} went on {date}.' }
  const azure = await startWith(t, row, { options: { date: '2027-01-01' } })
  azure.engine.advanceClock(DAY_MS - 1)
  await azure.put(box('old'), body({}))
  azure.engine.advanceClock(1)
  t.equal(await messageOf(azure, 'PUT', box('new'), body({})), 'Basic went on 2027-01-02.')
  await t.resolves(azure.put(box('old'), body({ size: 2 })), 'what exists stays usable')
  await azure.put(box('old'), body({ sku: 'Premium' }))
  await azure.refuses('row', 'PUT', box('old'), body({}))
})

t.test('a retirement is noted in the year before it', async (t) => {
  const row = { summary: 'It is Basic.', when: { 'sku.name': 'Basic' }, retiredFrom: '2025-06-01' }
  async function notesOn(date, fields = {}, options = {}) {
    const azure = await startWith(t, row, { options: { date, ...options } })
    await azure.put(box(), body(fields))
    return azure.engine.requests.list().at(-1).retiring
  }
  t.same(await notesOn('2024-06-01'), [`${box()}, from 2025-06-01: It is Basic.`])
  t.equal(await notesOn('2024-05-31'), undefined)
  t.equal(await notesOn('2024-06-01', { sku: 'Premium' }), undefined)
  t.equal(await notesOn('2024-06-01', {}, { disabledRules: ['row'] }), undefined)
})

t.test('a date must be a real day', async (t) => {
  for (const date of ['2025-02-30', '2025-3-1', '31/03/2025', '2025-03-31T00:00:00Z', '']) {
    await t.rejects(startWith(t, {}, { options: { date } }), /must be a day such as/, date)
  }
})

t.test("at most so many in a parent, by the parent's tier", async (t) => {
  const azure = await startWith(t, { types: TOY, maxPerParent: tiers.limit('maxToys'), message: '{max} in {parent}' })
  await azure.put(box(), body({}))
  await azure.put(`${box()}/toys/one`, {})
  await t.resolves(azure.put(`${box()}/toys/one`, {}), 'an update adds none')
  t.equal(await messageOf(azure, 'PUT', `${box()}/toys/two`, {}), `1 in ${box()}`)
  await azure.put(box(), body({ sku: 'Premium' }))
  await t.resolves(azure.put(`${box()}/toys/two`, {}))
})

t.test('references within a region', async (t) => {
  const azure = await startWith(t, { sameRegion: 'properties.twin.id', message: '{target}' })
  await azure.put(box('far'), { ...body({}), location: 'eastus' })
  await azure.put(box('near'), body({}))
  t.equal(await messageOf(azure, 'PUT', box(), body({ twin: { id: box('far') } })), box('far'))
  await t.resolves(azure.put(box(), body({ twin: { id: box('near') }, other: { id: box('far') } })))
})

t.test('what only one may have', async (t) => {
  const azure = await startWith(t, { unique: ({ properties }) => [properties.label], message: '{rival.name} has it' })
  await azure.put(box('first'), body({ label: 'x' }))
  await t.resolves(azure.put(box('first'), body({ label: 'x' })), 'it is not its own rival')
  t.equal(await messageOf(azure, 'PUT', box(), body({ label: 'X' })), 'first has it')
  await azure.delete(box('first'))
  await t.resolves(azure.put(box(), body({ label: 'x' })))
})

t.test('a worldwide name', async (t) => {
  const names = new WorldwideNames({ keyOf: (name) => `box:${name}`, isValid: (name) => name !== '-' })
  const routes = { 'POST /subscriptions/{subscription}/providers/Microsoft.Toys/check': names.check({}) }
  const azure = await startWith(t, { worldwideName: names }, { service: { routes } })
  const check = (name) => azure.post(`${SUBSCRIPTION}/providers/Microsoft.Toys/check`, { name })
  t.same(await check('a'), { nameAvailable: true })
  await azure.put(box(), body({}))
  await azure.put(`${GROUP}2`, { location })
  await azure.refuses('row', 'PUT', box('A').replace(GROUP, `${GROUP}2`), body({}))
  t.same(await check('A'), { nameAvailable: false, reason: 'AlreadyExists' })
  t.same(await check('-'), { nameAvailable: false, reason: 'Invalid' })
})

t.test('in use', async (t) => {
  const azure = await startWith(t, { inUse: ({ path }) => path === 'properties.twin.id', message: '{count}: {users}' })
  await azure.put(box(), body({}))
  await azure.put(box('user'), body({ twin: { id: box() } }))
  await azure.put(box('watcher'), body({ other: { id: box() } }))
  t.equal(await messageOf(azure, 'DELETE', box()), `1: ${box('user')}`)
  await azure.delete(box('user'))
  await t.resolves(azure.delete(box()))
})

t.test("a type's own constraint is worded by its conventions", async (t) => {
  const general = defineRules({ code: 'General' }, '*', { row: { summary: '' } })
  const conventions = { refusals: { required: { rule: general.row, message: '{name} lacks {field}.' } } }
  const type = { conventions, constraints: [{ required: 'properties.size' }] }
  const azure = await startWith(t, {}, { type, service: { rules: [general] } })
  const { body: answer } = await azure.refuses('row', 'PUT', box(), body({}))
  t.same(answer.error, { code: 'General', message: 'a lacks properties.size.' })
})

t.test("users' text stays text in a message", async (t) => {
  const azure = await startWith(t, { field: 'properties.x', pattern: /^a$/, message: 'Not {value}.' })
  t.equal(await messageOf(azure, 'PUT', box(), body({ x: '{id} $& {0}' })), 'Not {id} $& {0}.')
})

t.test('a message names the parent, and what a condition has found', async (t) => {
  const forbids = ({ resource }) => resource.properties.parts.find(({ isSharp }) => isSharp)
  const azure = await startWith(t, { types: TOY, forbids, message: '{found.name} of {name} in {parent.name}' })
  await azure.put(box(), body({}))
  const parts = [{ name: 'hilt' }, { name: 'blade', isSharp: true }]
  t.equal(await messageOf(azure, 'PUT', `${box()}/toys/sword`, { properties: { parts } }), 'blade of sword in a')
})
