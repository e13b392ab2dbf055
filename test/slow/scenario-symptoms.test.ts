// The scenarios whose symptom needs a timeout to run out, or a stack of its own.
import t from 'tap'
import { terraform } from '../support/terraform.ts'

const TABLE_WRITE = { type: '*/routeTables', method: ['PUT', 'PATCH'] }
const NO_ANSWER = /HTTP response was nil; connection may have been reset/
const TIMED_OUT = /context deadline exceeded/

t.test('each fails an apply that passes without it', async (t) => {
  const stack = await terraform(t, 'impatient')
  const { engine } = stack.emulator
  let release = 1

  async function expectOnlyUnder(name, settings, symptom, { variables = {}, prepare = async () => {} } = {}) {
    const values = { release: String(++release), ...variables }
    engine.scenarios.enable(name, settings)
    await prepare()
    t.match(await stack.tryApply(values), { code: 1, output: symptom }, `${name} on`)
    engine.scenarios.disable(name)
    engine.advanceClock(600_000)
    await t.resolves(stack.apply(values), `${name} off`)
  }

  await expectOnlyUnder('plan-create-throttled', {}, /creating App Service Plan.*(throttled|deadline exceeded)/s)
  await expectOnlyUnder('latency', { params: { seconds: 600 }, match: TABLE_WRITE }, NO_ANSWER)
  await expectOnlyUnder('slow-operation', { params: { seconds: 600 }, match: TABLE_WRITE }, TIMED_OUT)
  await expectOnlyUnder('subscription-throttled', { params: { seconds: 600 }, match: TABLE_WRITE }, TIMED_OUT)
  await expectOnlyUnder('http-error', { params: { status: 409, code: 'Rehearsed' }, match: TABLE_WRITE }, /Rehearsed/)
  await expectOnlyUnder('dropped-connection', { match: TABLE_WRITE }, NO_ANSWER)
  await expectOnlyUnder('serverfarms-id-casing', {}, /the segment at position 6 didn't match/, {
    variables: { passes_plan_id: true },
  })

  const record = `${stack.attributes('azurerm_dns_a_record.main').id}?api-version=2018-05-01`
  const properties = { TTL: 30, ARecords: [{ ipv4Address: '192.0.2.9' }] }
  await expectOnlyUnder('dns-operation-pending', { params: { seconds: 600 } }, /Another operation is pending/, {
    // Another client's write, whose answer waits until the clock is advanced.
    prepare: async () => void engine.send('PUT', record, { properties }),
  })

  // The provider retries for 20 minutes whatever the timeout, so the symptom is the wait.
  engine.scenarios.enable('host-keys-not-ready', { params: { seconds: 12 } })
  t.match((await stack.apply({ reads_keys: true })).output, /host_keys.*Still reading/, 'host-keys-not-ready on')
  engine.scenarios.disable('host-keys-not-ready')
  t.notMatch((await stack.apply({ reads_keys: true })).output, 'Still reading', 'host-keys-not-ready off')
})

t.test('stale-list-after-delete stops a destroy', async (t) => {
  // This provider gives up after two minutes, where later ones take ten.
  const options = {
    provider: '3.0.2',
    emulator: { scenarios: ['stale-list-after-delete:lists=99'] },
  }
  const stack = await terraform(t, 'route-table-alone', options)
  await stack.apply()
  t.match((await stack.run(['destroy', '-auto-approve'])).output, 'the Resource Group still contains Resources')
  stack.emulator.engine.scenarios.disable('stale-list-after-delete')
  await t.resolves(stack.destroy())
})

t.test('vpn-non-az-sku-retired refuses VpnGw1, and takes VpnGw1AZ', async (t) => {
  const stack = await terraform(t, 'hybrid-retired-sku', { emulator: { scenarios: ['vpn-non-az-sku-retired'] } })
  t.match((await stack.tryApply()).output, 'NonAzSkusNotAllowedForVPNGateway')
  await t.resolves(stack.apply({ sku: 'VpnGw1AZ' }))
})

t.test('managed-certificate-drops-tags gives 3.62.1 an update after the apply', async (t) => {
  const stack = await terraform(t, 'web-managed-certificate', { provider: '3.62.1' })
  await stack.apply()
  t.match(await stack.plan(), { code: 2, output: /managed_certificate.www will be updated.*\+ "team" = "shop"/s })
  stack.emulator.engine.scenarios.disable('managed-certificate-drops-tags')
  await stack.mustRun('replace', ['apply', '-auto-approve', '-replace=azurerm_app_service_managed_certificate.www'])
  await t.resolves(stack.expectEmptyPlan())
})
