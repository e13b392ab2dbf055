import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import { started } from '../edge/support.ts'
import { cliPath, fauxzure, project, serve } from '../support/command.ts'

const SUBSCRIPTION = 'aaaaaaaa-0000-0000-0000-000000000001'
const GROUP = `https://management.azure.com/subscriptions/${SUBSCRIPTION}/resourceGroups/g?api-version=2022-09-01`
const createGroup = (emulator) => emulator.fetch(GROUP, { method: 'PUT', body: '{"location":"westeurope"}' })

t.test('fauxzure snapshot moves a cloud between a state folder, a file and a server', async (t) => {
  const cwd = project(t)
  const { emulator } = await started(t)
  await createGroup(emulator)
  t.match((await fauxzure(['snapshot', 'list'])).stdout, /^hub-network +A hub/m)
  t.match(await fauxzure(['snapshot', 'add', 'hub-network', '--state', '.fauxzure'], { cwd }), { code: 0 })
  await fauxzure(['snapshot', 'export', 'cloud.json', '--state', '.fauxzure'], { cwd })
  t.equal(statSync(join(cwd, 'cloud.json')).mode & 0o077, 0, 'it may hold secrets')
  const env = { FAUXZURE_URL: emulator.url, FAUXZURE_SUBSCRIPTION_ID: 'bbbbbbbb-0000-0000-0000-000000000002' }
  t.match(await fauxzure(['snapshot', 'import', 'cloud.json'], { cwd, env }), { code: 0 })
  const { resources } = JSON.parse(readFileSync(join(cwd, 'cloud.json'), 'utf8'))
  t.equal(emulator.resources({ subscription: env.FAUXZURE_SUBSCRIPTION_ID }).length, resources.length)
  t.equal((await emulator.fetch(GROUP)).status, 200, 'another subscription is left alone')
  t.match(await fauxzure(['snapshot', 'import', 'gone.json'], { cwd, env }), {
    code: 2,
    stderr: 'gone.json is missing',
  })
})

t.test('the bundle makes keys and signs in for a user who has never run it', async (t) => {
  const cwd = project(t)
  const { url } = await serve(t, ['--ephemeral'], { cwd, env: { FAUXZURE_HOME: join(cwd, 'new') } })
  t.match(await (await fetch(`${url}/common/oauth2/v2.0/token`, { method: 'POST' })).json(), { access_token: /^ey/ })
})

t.test("a job's scenario stays in its own subscription", async (t) => {
  const { emulator } = await started(t)
  const env = { FAUXZURE_URL: emulator.url, FAUXZURE_SUBSCRIPTION_ID: 'bbbbbbbb-0000-0000-0000-000000000002' }
  t.match(await fauxzure(['scenario', 'on', 'http-error:status=409'], { env }), { code: 0 })
  t.equal((await createGroup(emulator)).status, 201)
  t.equal((await emulator.fetch(GROUP.replace(SUBSCRIPTION, env.FAUXZURE_SUBSCRIPTION_ID))).status, 409)
})

t.test('a snapshot can come from a pipe, and a failed export leaves no file behind', async (t) => {
  const cwd = project(t, { 'folder/.keep': '' })
  const script = 'cat "$1" | "$2" "$3" snapshot import /dev/stdin --state state'
  const args = ['-c', script, 'sh', packagePath('data/fixtures/static-site.json'), process.execPath, cliPath]
  t.match(execFileSync('sh', args, { cwd, encoding: 'utf8' }), 'now holds 2 resources')
  t.match(await fauxzure(['snapshot', 'export', 'folder', '--state', 'state'], { cwd }), { code: 2 })
  t.strictSame(readdirSync(cwd), ['folder', 'state'])
})
