import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { ClientSecretCredential } from '@azure/identity'
import { setupServer } from 'msw/node'
import t from 'tap'
import { azureHandlers } from '../../server/library/msw.ts'
import { started } from '../edge/support.ts'
import { EXPECTED_TOUR, sdkTour } from './sdk-tour.ts'

const SUBSCRIPTION = 'aaaaaaaa-0000-0000-0000-000000000001'
const GROUP = `https://management.azure.com/subscriptions/${SUBSCRIPTION}/resourceGroups/g?api-version=2022-09-01`
const createGroup = (emulator) => emulator.fetch(GROUP, { method: 'PUT', body: '{"location":"westeurope"}' })

t.test('several emulators in one process share nothing', async (t) => {
  const [{ emulator: first }, { emulator: second }] = await Promise.all([started(t), started(t)])
  t.equal((await createGroup(first)).status, 201)
  first.scenarios.enable('small-pages')
  await first.clock.advance(3600)
  t.equal((await second.fetch(GROUP)).status, 404)
  t.same([first.resources().length, second.resources().length, second.changes().length], [1, 0, 0])
  t.same(
    [first, second].map((each) => each.requests().map(({ method }) => method)),
    [['PUT'], ['GET']],
  )
  t.notOk(second.scenarios.list().find(({ name }) => name === 'small-pages').enabled)
  t.ok(first.clock.now() - second.clock.now() > 3_590_000)

  const [one, two] = [await first.environment(), await second.environment()]
  t.same([one.HTTPS_PROXY, two.HTTPS_PROXY], [first.url, second.url])
  const [firstStates, secondStates] = [one, two].map(
    (env) => JSON.parse(Buffer.from(env.FAUXZURE_WRAPPER, 'base64').toString()).stateDir,
  )
  await first.close()
  t.same(
    [existsSync(firstStates), existsSync(secondStates)],
    [false, true],
    "Terraform's private state goes with its cloud",
  )
})

t.test('reset returns to the fixtures, and a snapshot is a copy', async (t) => {
  const { emulator } = await started(t, { fixtures: ['hub-network'] })
  const before = emulator.resources()
  emulator.snapshot().resources[0].resource.name = 'changed'
  await createGroup(emulator)
  await emulator.reset()
  t.same(emulator.resources(), before)
  await t.rejects(emulator.restore('hub-netwrok'), { message: 'Did you mean "hub-network"' })
  t.equal((await emulator.fetch('https://example.test/')).status, 403, 'fetch never forwards')
})

t.test('the Azure SDK works through msw, scenarios included', async (t) => {
  const { emulator } = await started(t, { scenarios: ['small-pages:size=1'] })
  const server = setupServer(...azureHandlers(emulator))
  const unhandled = []
  server.events.on('request:unhandled', ({ request }) => unhandled.push(request.url))
  server.listen({ onUnhandledFrame: 'error' })
  t.teardown(() => server.close())
  t.same(
    await sdkTour(new ClientSecretCredential('any-tenant', 'any-client', 'any-secret'), SUBSCRIPTION),
    EXPECTED_TOUR,
  )
  t.ok(emulator.requests().some(({ scenarios }) => scenarios.includes('small-pages')))

  emulator.scenarios.enable('dropped-connection')
  await t.rejects(fetch(GROUP, { method: 'PUT', body: '{"location":"westeurope"}' }), TypeError)
  t.same(unhandled, [])
})

t.test('the Azure SDK works over the network, with no setting of its own', async (t) => {
  const { emulator } = await started(t, { scenarios: ['small-pages:size=1'] })
  const script = `
    import { DefaultAzureCredential } from '@azure/identity'
    import { sdkTour } from ${JSON.stringify(import.meta.resolve('./sdk-tour.ts'))}
    console.log(JSON.stringify(await sdkTour(new DefaultAzureCredential(), process.env.AZURE_SUBSCRIPTION_ID)))`
  const env = { ...(await emulator.environment({ subscription: SUBSCRIPTION })), NODE_OPTIONS: '' }
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--import=tsx', '--input-type=module', '-e', script],
    { env },
  )
  t.same(JSON.parse(stdout), EXPECTED_TOUR)
  t.ok(
    emulator.requests({ subscription: SUBSCRIPTION }).some(({ url }) => /\/operations\//.test(url)),
    'it polled',
  )
})

t.test('the static site fixture is published, so Azure will not let its provider go', async (t) => {
  const { emulator } = await started(t, { fixtures: ['static-site'] })
  const [{ id, location, sku }] = emulator.resources({ type: 'Microsoft.Web/staticSites' })
  const body = JSON.stringify({ location, sku, properties: {} })
  const answer = await emulator.fetch(`https://management.azure.com${id}?api-version=2023-01-01`, {
    method: 'PUT',
    body,
  })
  t.match(await answer.text(), 'Cannot change the Provider')
})
