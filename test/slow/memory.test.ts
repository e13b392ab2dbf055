// JSON that takes far more memory than its length, by every way in, against processes whose heap is capped.
import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import t from 'tap'
import { HEADER_LINE } from '../../server/arm/store/state-format.ts'
import { packagePath } from '../../server/package-files.ts'
import { GROUP, location, startAzure } from '../support/azure.ts'
import { fauxzure, project, serve } from '../support/command.ts'

const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=200' }
const NO_ROOM = /needs more memory than is left in Node's heap of \d+ MB.*--max-old-space-size/
const listOf = (count, itemAt) => Array.from({ length: count }, (_, index) => itemAt(index)).join()
const empties = (count) => `[${'{},'.repeat(count)}{}]`
const snapshotOf = (fields) => `{"format":"fauxzure-snapshot","version":1,${fields}}`
const entryOf = (id, value) => `{"resource":{"id":"${id}","properties":{"a":${value}}}}`
const holding = (value) => snapshotOf(`"resources":[${entryOf(GROUP, value)}]`)
const EMPTY_ENTRIES = snapshotOf(`"resources":${empties(2e7)}`)

const DENSE = [
  ['60 MB of empty entries', EMPTY_ENTRIES, /has more than 20000000 values/],
  ['fewer empty entries', snapshotOf(`"resources":${empties(6e6)}`)],
  ['what can be parsed but not copied', holding(empties(1.5e6))],
  ['numbered keys', holding(`[${listOf(1e5, () => '{"999":1}')}]`)],
  ['keys that all differ', holding(`[${listOf(1.5e6, (n) => `{"k${n}":1}`)}]`)],
  ['small rows', snapshotOf(`"tables":{"t":{${listOf(4e5, (n) => `"k${n}":1`)}}}`)],
  ['small resources', snapshotOf(`"resources":[${listOf(2e5, (n) => entryOf(GROUP + n, 1))}]`)],
]

t.test('the control API refuses a dense snapshot, and keeps what it held', async (t) => {
  const { url } = await serve(t, ['--state', project(t)], { env })
  async function snapshot(method, body = undefined) {
    const answer = await fetch(`${url}/_fauxzure/snapshot`, { method, body })
    return { status: answer.status, text: await answer.text() }
  }
  const sample = readFileSync(packagePath('test/reliability/samples/snapshot-1.json'))
  t.match(await snapshot('PUT', sample), { status: 200 })
  const before = await snapshot('GET')
  for (const [name, body, text = NO_ROOM] of DENSE) t.match(await snapshot('PUT', body), { status: 400, text }, name)
  t.same(await snapshot('GET'), before)

  const { resources, ...rest } = JSON.parse(before.text)
  const copyOf = (n) => JSON.stringify(resources).replaceAll(/(?<=\/subscriptions\/)\w{8}/g, `${n}`.padStart(8, '0'))
  const many = Array.from({ length: 300 }, (_, n) => JSON.parse(copyOf(n))).flat()
  const answer = await snapshot('PUT', JSON.stringify({ ...rest, resources: many }, null, 2))
  t.same(JSON.parse(answer.text), { resources: many.length }, 'a large real one is taken whole afterwards')
})

t.test('a command refuses a dense file', async (t) => {
  const cwd = project(t, { 'dense.json': EMPTY_ENTRIES })
  const { stderr } = await fauxzure(['snapshot', 'import', 'dense.json', '--state', 'state'], { cwd, env })
  t.match(stderr, /dense.json has more than 20000000 values/)
})

t.test('the library refuses a dense fixture, and data that is shared many times', async (t) => {
  const cwd = project(t, { 'dense.json': holding(empties(6e6)) })
  const script = `
    import { startEmulator } from '${pathToFileURL(packagePath('dist/index.js'))}'
    const report = (error) => console.log(error.message)
    await startEmulator({ fixtures: ['dense.json'] }).catch(report)
    const emulator = await startEmulator()
    const rows = { a: Array(1e4).fill(Array(1e4).fill({})) }
    await emulator.restore({ ...emulator.snapshot(), tables: { rows } }).catch(report)
    await emulator.close()`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd, env })
  t.match(stdout.split('\n'), [NO_ROOM, NO_ROOM])
})

t.test('a dense state file is refused at start-up, and left as it is', async (t) => {
  const lines = {
    'one line': `[["t","a",${empties(6e6)}]]\n`,
    'many lines': Array.from({ length: 6000 }, (_, n) => `[["t","${n}",${empties(1000)}]]\n`).join(''),
  }
  for (const [name, text] of Object.entries(lines)) {
    const folder = project(t, { 'state.jsonl': HEADER_LINE + text })
    t.match(await fauxzure(['snapshot', 'export', '--state', folder], { env }), { stderr: NO_ROOM }, name)
    t.ok(readFileSync(join(folder, 'state.jsonl'), 'utf8') === HEADER_LINE + text)
  }
})

t.test('a request that would store more rows than fit is undone', async (t) => {
  const { url } = await serve(t, ['--ephemeral'], { cwd: project(t), env })
  const send = (path, method, body?) =>
    fetch(`${url}${path}?api-version=2024-05-01`, { method, body: JSON.stringify(body) })
  const network = `${GROUP}/providers/Microsoft.Network/virtualNetworks/a`
  const subnets = Array.from({ length: 200_000 }, (_, n) => ({ name: `s${n}` }))
  await send(GROUP, 'PUT', { location })
  const answer = await send(network, 'PUT', { location, properties: { subnets } })
  t.match({ status: answer.status, text: await answer.text() }, { status: 413, text: NO_ROOM })
  t.equal((await send(network, 'GET')).status, 404)
})

t.test('a long line of a state file is read whole, or not at all if it was cut off', async (t) => {
  const rows = Array.from({ length: 40_000 }, (_, n) => ['t', `k${n}`, { text: 'é"],[\\', list: [n, {}] }])
  const line = JSON.stringify(rows)
  for (const [text, expected] of [
    [`${line}\n`, rows],
    [line.slice(0, -30), []],
  ]) {
    const stateDir = project(t)
    writeFileSync(join(stateDir, 'state.jsonl'), HEADER_LINE + text)
    const { engine } = await startAzure(t, { stateDir })
    const read = [...engine.cloud.table('t').entries()].map((entry) => ['t', ...entry])
    t.ok(JSON.stringify(read) === JSON.stringify(expected))
    await engine.close()
  }
})
