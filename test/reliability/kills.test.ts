// Real servers on real folders. FAUXZURE_KILLS=200 runs the full form.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import * as fc from 'fast-check'
import t from 'tap'
import { GROUP, location, SUBSCRIPTION } from '../support/azure.ts'
import { cliPath, project, serve, start } from '../support/command.ts'
import { SEED } from './random.ts'

const KILLS = Number(process.env.FAUXZURE_KILLS ?? 6)
const WRITERS = 8
t.setTimeout(Math.max(300_000, KILLS * 15_000))

async function call(url, method, path, body = undefined) {
  const headers = { authorization: 'Bearer any', 'content-type': 'application/json' }
  const address = url + (path.includes('?') ? path : `${path}?api-version=2024-05-01`)
  const answer = await fetch(address, { method, headers, body: JSON.stringify(body) })
  return { status: answer.status, headers: answer.headers, body: JSON.parse((await answer.text()) || 'null') }
}

async function kill({ child, done }) {
  child.kill('SIGKILL')
  await done
}

/** A group's life, again and again: it is made, its network is rewritten with other subnets, and it is deleted. */
class Writer {
  acknowledged = 0

  constructor(name) {
    this.group = `${SUBSCRIPTION}/resourceGroups/${name}`
    this.network = `${this.group}/providers/Microsoft.Network/virtualNetworks/hub`
  }

  stateAfter(step) {
    const subnets = Array.from({ length: step % 20 < 2 ? 0 : 1 + (step % 7) }, (_, index) => `s${step}-${index}`)
    return { hasGroup: step % 20 > 0, tag: step % 20 < 2 ? undefined : String(step), inline: subnets, subnets }
  }

  request(step) {
    if (step % 20 < 2) return step % 20 === 0 ? ['DELETE', this.group] : ['PUT', this.group, { location }]
    const { tag, subnets: names } = this.stateAfter(step)
    const subnets = names.map((name, index) => ({ name, properties: { addressPrefix: `10.0.${index}.0/24` } }))
    // Large rows make the file compact often, and take several system calls to write.
    const properties = { addressSpace: { addressPrefixes: ['10.0.0.0/16'] }, subnets, note: 'é'.repeat(40_000) }
    return ['PUT', this.network, { location, tags: { tag }, properties }]
  }

  async writeUntilKilled(url, onWrite) {
    for (;;) {
      const answer = await call(url, ...this.request(this.acknowledged + 1)).catch(() => undefined)
      if (!answer) return
      assert.ok(answer.status < 300, JSON.stringify(answer.body))
      this.acknowledged++
      onWrite()
    }
  }

  /** The last acknowledged write is there, or the whole of the one that was under way. */
  async verify(url) {
    const names = (items = []) => items.map(({ name }) => name)
    const { body } = await call(url, 'GET', this.network)
    const rows = await call(url, 'GET', `/_fauxzure/resources?id=${this.network}/subnets/*`)
    const hasGroup = (await call(url, 'GET', this.group)).status === 200
    const found = { hasGroup, tag: body.tags?.tag, inline: names(body.properties?.subnets), subnets: names(rows.body) }
    if (JSON.stringify(found) === JSON.stringify(this.stateAfter(this.acknowledged + 1))) this.acknowledged++
    assert.deepEqual(found, this.stateAfter(this.acknowledged))
  }
}

t.test(`after each of ${KILLS} kills, every acknowledged write is there and none is half applied`, async (t) => {
  const state = project(t)
  const writers = Array.from({ length: WRITERS }, (_, index) => new Writer(`writer-${index}`))
  const moments = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 40 })), { seed: SEED, numRuns: KILLS })
  let killsInCompaction = 0
  for (const moment of [...moments, undefined]) {
    const server = await serve(t, ['--state', state])
    await Promise.all(writers.map((writer) => writer.verify(server.url)))
    if (moment === undefined) break
    let [left, makeDue] = [moment, () => {}]
    const isDue = new Promise((resolve) => (makeDue = resolve))
    const onWrite = () => left-- === 0 && makeDue()
    const writing = Promise.all(writers.map((writer) => writer.writeUntilKilled(server.url, onWrite)))
    // Counting writes, and not time, keeps the kill among them on a busy machine too.
    await Promise.race([isDue, writing])
    await setTimeout(moment % 5)
    await kill(server)
    await writing
    if (readdirSync(state).includes('state.jsonl.new')) killsInCompaction++
  }
  const writes = writers.reduce((sum, writer) => sum + writer.acknowledged, 0)
  t.ok(writes > 0, `${writes} writes; ${killsInCompaction} kills left a compaction unfinished`)
})

t.test('of the servers that race for the folder of a dead one, one wins', async (t) => {
  const state = project(t)
  await kill(await serve(t, ['--state', state]))
  const rivals = Array.from({ length: 3 }, () => start(['serve', '--port', '0', '--state', state], {}))
  const outcomes = await Promise.all(rivals.map(({ sees }) => sees(/http:/).catch((error) => error.message)))
  await Promise.all(rivals.map(kill))
  t.equal(outcomes.filter((outcome) => outcome.startsWith('http:')).length, 1)
  t.equal(outcomes.filter((outcome) => outcome.includes('is in use by process')).length, 2)
})

t.test('a full disk fails the write cleanly', { skip: process.platform === 'win32' && 'needs ulimit' }, async (t) => {
  const state = project(t)
  const command = [process.execPath, cliPath, 'serve', '--port', '0', '--state', state]
  // tap adds itself to every child's NODE_OPTIONS, and would end the server on the SIGXFSZ that Node ignores.
  const child = spawn('sh', ['-c', 'unset NODE_OPTIONS; ulimit -f 256 && exec "$@"', 'sh', ...command])
  t.teardown(() => child.kill())
  const [url] = await once(createInterface(child.stdout), 'line')
  const table = `${GROUP}/providers/Microsoft.Network/routeTables/a`
  const write = (tag, size) => call(url, 'PUT', table, { location, tags: { tag }, note: 'x'.repeat(size) })
  await call(url, 'PUT', GROUP, { location })
  t.equal((await write('first', 10)).status, 201)
  const error = { code: 'FauxzureStoreFailed', message: /state.jsonl: EFBIG/ }
  t.match(await write('too large', 300_000), { status: 422, body: { error } })
  t.equal((await call(url, 'GET', table)).body.tags.tag, 'first')
  t.equal((await write('second', 10)).status, 200)
  await kill({ child, done: once(child, 'close') })
  t.equal((await call((await serve(t, ['--state', state])).url, 'GET', table)).body.tags.tag, 'second')
})
