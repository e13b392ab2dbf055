import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import * as fc from 'fast-check'
import t from 'tap'
import { Store } from '../../server/arm/store/store.ts'
import { UserError } from '../../server/common/user-error.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'
import { GROUP, idOf, location, startAzure } from '../support/azure.ts'

const HEADER = '{"format":"fauxzure-state","version":1}'
const TABLE = idOf('Microsoft.Network/routeTables/a')
const claimsIn = (folder) => fs.readdirSync(folder).filter((name) => name.startsWith('lock.'))

async function rowsIn(folder) {
  const store = new Store(folder)
  const rows = Object.fromEntries(store.table('rows').entries())
  await store.close()
  return rows
}

/** Holds each flush until the test ends it, with an error or without. */
function holdFlushes(t) {
  const held = []
  const { restore } = t.capture(fs, 'fdatasync', (_descriptor, done) => held.push(done))
  async function end(error = null) {
    while (held.length === 0) await setImmediate()
    held.shift()(error)
    await setImmediate()
  }
  return { end, restore }
}

t.test('no answer shows a write that is not on the disk', async (t) => {
  const azure = await startAzure(t, { stateDir: t.testdir() })
  const flushes = holdFlushes(t)
  const answered = []
  const written = azure.call('PUT', TABLE, { location }).then(({ status }) => answered.push(status))
  await setImmediate()
  const read = azure.call('GET', TABLE).then(({ status }) => answered.push(status))
  await setImmediate()
  t.same(answered, [])
  await flushes.end()
  await Promise.all([written, read])
  t.same(answered, [201, 200])
})

t.test('a failed flush undoes every write that was not on the disk, and the next write works', async (t) => {
  const stateDir = t.testdir()
  const azure = await startAzure(t, { stateDir })
  const flushes = holdFlushes(t)
  const calls = [azure.call('PUT', TABLE, { location })]
  await setImmediate()
  calls.push(azure.call('PUT', `${TABLE}2`, { location }), azure.call('GET', TABLE))
  await setImmediate()
  await flushes.end(new Error('EIO: i/o error'))
  for (const answer of await Promise.all(calls)) {
    t.match(answer, { status: 422, body: { error: { code: 'FauxzureStoreFailed', message: /state.jsonl: EIO/ } } })
  }
  flushes.restore()
  await azure.put(`${TABLE}3`, { location })
  const names = async (from) => (await from.get(idOf('Microsoft.Network/routeTables'))).value.map(({ name }) => name)
  t.same(await names(azure), ['a3'])
  await azure.engine.close()
  t.same(await names(await startAzure(t, { stateDir })), ['a3'])
})

t.test(
  'a write that the disk refuses fails alone: the flush before it stands, and so does the one after',
  async (t) => {
    const folder = t.testdir()
    const store = new Store(folder)
    const rows = store.table('rows')
    const flushes = holdFlushes(t)
    const written = (key) => {
      const since = store.version
      rows.set(key, 1)
      return store.flush(since).then(() => 'kept', String)
    }
    const outcomes = [written('before')]
    await setImmediate()
    outcomes.push(written('refused'))
    const writing = t.capture(fs, 'writeSync', () => {
      throw new Error('ENOSPC')
    })
    await flushes.end()
    writing.restore()
    flushes.restore()
    t.match(await Promise.all([...outcomes, written('after')]), ['kept', /state.jsonl: ENOSPC/, 'kept'])
    t.same(Object.fromEntries(rows.entries()), { before: 1, after: 1 })
    await store.close()
    t.same(await rowsIn(folder), { before: 1, after: 1 })
  },
)

t.test('a write that nobody waits for reaches the file too', async (t) => {
  const folder = t.testdir()
  const store = new Store(folder)
  store.table('rows').set('unawaited', 1)
  await setImmediate()
  t.match(fs.readFileSync(join(folder, 'state.jsonl'), 'utf8'), 'unawaited')
  await store.close()
  t.throws(() => store.table('rows').set('late', 1), /the emulator has stopped/)
})

t.test('a row that an index refuses leaves nothing behind', async (t) => {
  const store = new Store()
  const rows = store.table('rows')
  store.watch('rows', ({ before, after }) => [before, after].map((side) => side?.toLowerCase()))
  t.throws(() => store.transaction(() => ['fine', 5].map((value, index) => rows.set(String(index), value))))
  t.equal(rows.size, 0)
})

t.test('a state file works as an editor saved it', async (t) => {
  const lines = [HEADER, '[["rows","a","é"]]', '[["rows","b",2]]']
  for (const content of [`\ufeff${lines.join('\r\n')}\r\n`, lines.join('\n'), `${lines.join('\n\n')}\n\n`]) {
    const folder = join(t.testdir({ 'mon état': { 'state.jsonl': content } }), 'mon état')
    const store = new Store(folder)
    store.table('rows').set('c', 3)
    await store.close()
    t.same(await rowsIn(folder), { a: 'é', b: 2, c: 3 })
  }
})

t.test('a file cut off at any byte gives whole transactions, and takes more', async (t) => {
  const lines = ['[["rows","a","é"],["rows","b","é"]]', '[["rows","a","ü"],["rows","b","ü"]]']
  const content = Buffer.from(`${HEADER}\n${lines.join('\n')}\n`)
  const folder = t.testdir()
  const property = fc.property(fc.integer({ min: HEADER.length, max: content.length }), async (length) => {
    fs.writeFileSync(join(folder, 'state.jsonl'), content.subarray(0, length))
    const store = new Store(folder)
    store.table('rows').set('c', 1)
    await store.close()
    const { a, b, c } = await rowsIn(folder)
    return a === b && c === 1 && (a === 'ü') === length >= content.length - 1
  })
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 40 }))
})

t.test('a damaged or newer file is named and left as it is', async (t) => {
  const row = (table, key, value) => `${HEADER}\n${JSON.stringify([[table, key.toLowerCase(), value]])}\n[["cut`
  const site = idOf('Microsoft.Web/sites/a/hostNameBindings/b')
  const network = idOf('Microsoft.Network/publicIPAddresses/a')
  const properties = { ipAddress: { toString: 1 }, dnsSettings: { fqdn: { toString: 1 } } }
  for (const [content, message] of [
    [`${HEADER}\n[["rows","a",1]\n[["rows","b",1]]\n`, /is damaged at line 2/],
    [`${HEADER}\n{"rows":1}\n`, /is damaged at line 2/],
    [`${HEADER}\nmy notes`, /is damaged at line 2/],
    [Buffer.from(`${HEADER}\n[["rows","a","é"]]\n`, 'latin1'), /is damaged at line 2/],
    ['my notes', /is damaged at line 1/],
    ['', /is damaged at line 1/],
    ['{"format":"fauxzure-state","version":99}\n', /has format version 99/],
    [row('resources', GROUP, 5), /is damaged at line 2/],
    [row('resources', site, { position: 1, resource: { id: GROUP, properties: {} } }), /is damaged at line 2/],
    [row('resources', GROUP, { position: 1, resource: { id: GROUP } }), /is damaged at line 2/],
    [row('resources', network, { position: 1, resource: { id: network, properties } }), /is damaged at \/subscr/],
    [row('operations', 'a', { id: 'a' }), /is damaged at line 2/],
    [row('clock', 'advancedms', 'soon'), /is damaged at line 2/],
  ]) {
    const stateDir = t.testdir({ 'state.jsonl': content })
    const path = join(stateDir, 'state.jsonl')
    const error = t.throws(() => createEngine({ stateDir }), message)
    t.ok(error instanceof UserError && error.message.startsWith(path))
    t.same(fs.readFileSync(path), Buffer.from(content))
    t.same(claimsIn(stateDir), [])
  }
  t.throws(() => new Store(join(t.testdir({ file: '' }), 'file')), /cannot keep its state in .*file: EEXIST/)
})

t.test('one process at a time has the folder', async (t) => {
  const folder = t.testdir()
  const store = new Store(folder)
  t.throws(() => new Store(folder), `is in use by process ${process.pid}`)
  const [, place] = claimsIn(folder)[0].split('.')
  await store.close()
  for (const [name, age, reason] of [
    [`lock.${place}.4194303.1`, new Date(), 'a dead process'],
    [`lock.${place}.${process.pid}.1`, new Date(), 'an earlier process with this ID'],
    [`lock.${place}.${process.ppid}.1`, new Date(0), 'a process whose ID another has now'],
    ['lock.00000000.1.1', new Date(Date.now() - 4800), 'a container that has gone silent'],
  ]) {
    fs.writeFileSync(join(folder, name), '')
    fs.utimesSync(join(folder, name), age, age)
    await rowsIn(folder)
    t.same(claimsIn(folder), [], `it is taken over from ${reason}`)
  }

  const claim = join(folder, 'lock.00000000.1.1')
  const beat = 'setInterval(() => { fs.writeFileSync(process.argv[1], "."); console.log() }, 50)'
  const container = spawn(process.execPath, ['-e', beat, claim], { env: {} })
  t.teardown(() => container.kill())
  await once(container.stdout, 'data')
  t.throws(() => new Store(folder), /in use by process 1 of another machine or container/)
  container.kill()
  await once(container, 'exit')
})

t.test('a write to a folder that was removed is not acknowledged', async (t) => {
  const folder = join(t.testdir(), 'state')
  const store = new Store(folder)
  fs.rmSync(folder, { recursive: true })
  store.table('rows').set('a', 1)
  await t.rejects(store.flush(), /the folder was removed/)
  t.equal(store.table('rows').size, 0)
  await store.close()
})
