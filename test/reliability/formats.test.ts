// Files that an earlier version wrote must stay readable. Never rewrite a sample: add one for each new format version.
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { STATE_FORMAT_VERSION } from '../../server/arm/store/state-format.ts'
import { packagePath } from '../../server/package-files.ts'
import { readSnapshot } from '../../server/snapshots/files.ts'
import { SNAPSHOT_VERSION } from '../../server/snapshots/format.ts'
import { importSnapshot } from '../../server/snapshots/transfer.ts'
import { callHost } from '../services/shared/support.ts'
import { GROUP, idOf, location, startAzure } from '../support/azure.ts'
import { storedIds } from './fuzz.ts'

const SAMPLES = packagePath('test/reliability/samples')
const SUBNET = idOf('Microsoft.Network/virtualNetworks/hub/subnets/apps')
const CARD = idOf('Microsoft.Network/networkInterfaces/first')
const SITE = idOf('Microsoft.Web/sites/harbour-shop')
const SERVICE = idOf('Microsoft.ApiManagement/service/harbour')

async function expectSampleCloud(t, azure) {
  for (const id of storedIds(azure.engine.cloud)) azure.engine.cloud.view(id)
  t.match(await azure.get(SUBNET), { properties: { ipConfigurations: [{ id: /first\/ipConfigurations\/main$/i }] } })
  t.equal((await azure.call('DELETE', SUBNET)).status, 400, 'references hold')
  const ipConfigurations = [{ name: 'main', properties: { subnet: { id: SUBNET } } }]
  const second = await azure.put(`${CARD}2`, { location, properties: { ipConfigurations } })
  t.equal(second.properties.ipConfigurations[0].properties.privateIPAddress, '10.0.1.5', 'addresses stay taken')
  t.equal((await azure.call('GET', idOf('Microsoft.Network/routeTables/gone'))).status, 404)
  t.match(await azure.get(idOf('Microsoft.Network/dnsZones/harbour.example/TXT/www')), { properties: { TTL: 60 } })
  t.match(await azure.post(`${SITE}/config/appsettings/list`), { properties: { GREETING: 'Grüße' } })
  t.match(await azure.post(`${SERVICE}/namedValues/key/listValue`), { value: 'sample' })
  t.match(await azure.get(`${SERVICE}/apis/echo-api/policies/policy`), { properties: { value: /rate-limit/ } })
  t.match(await callHost(azure, 'GET', 'https://harbour.vault.azure.net/secrets/a'), { body: { value: 'sample' } })
  t.match(await callHost(azure, 'GET', 'https://harbour.blob.core.windows.net/files/a.txt'), { body: 'sample' })
  t.equal(azure.engine.clock.advancedMs, 60_000)

  const slow = idOf('Microsoft.Network/routeTables/slow')
  t.equal((await azure.get(slow)).properties.provisioningState, 'Deleting')
  azure.engine.advanceClock(3_600_000)
  t.equal((await azure.call('GET', slow)).status, 404, 'a running operation goes on')
  await azure.delete(GROUP)
}

t.test('there is a sample of each format version', async (t) => {
  const upTo = (last, name) => Array.from({ length: last }, (_, index) => name(index + 1))
  const expected = [
    ...upTo(SNAPSHOT_VERSION, (n) => `snapshot-${n}.json`),
    ...upTo(STATE_FORMAT_VERSION, (n) => `state-${n}.jsonl`),
  ]
  t.same(readdirSync(SAMPLES).sort(), expected)
})

t.test('a state file of version 1', async (t) => {
  const stateDir = t.testdir()
  cpSync(join(SAMPLES, 'state-1.jsonl'), join(stateDir, 'state.jsonl'))
  const azure = await startAzure(t, { stateDir })
  await expectSampleCloud(t, azure)
  await azure.engine.close()
})

t.test('a snapshot of version 1, as it was written and as Windows saves it', async (t) => {
  const text = readFileSync(join(SAMPLES, 'snapshot-1.json'), 'utf8')
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`
  const files = {
    'plain.json': text,
    'windows.json': windows,
    'old.json': Buffer.from(text, 'latin1'),
    'comma.json': '{\n"a": 1,\n}',
  }
  const folder = join(t.testdir({ 'mes données': files }), 'mes données')
  for (const name of ['plain.json', 'windows.json']) {
    const azure = await startAzure(t)
    await importSnapshot(azure.engine, readSnapshot(join(folder, name)))
    await expectSampleCloud(t, azure)
  }
  t.throws(() => readSnapshot(join(folder, 'old.json')), /old.json is not UTF-8/)
  t.throws(() => readSnapshot(join(folder, 'comma.json')), /comma.json is not valid JSON at line 3/)
})

t.test('a fixture with a field of the wrong type is refused by name', async (t) => {
  const { engine } = await startAzure(t)
  const create = [
    { id: idOf('Microsoft.Network/virtualNetworks/a'), location, properties: { addressSpace: ['10.0.0.0/8'] } },
  ]
  await t.rejects(importSnapshot(engine, { format: 'fauxzure-snapshot', version: 1, create }, { add: true }), {
    message: /virtualNetworks\/a: .*properties.addressSpace must be an object/,
  })
})
