import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { started } from '../edge/support.ts'
import { contentsOf, fauxzure, project, userEnvironment } from '../support/command.ts'
import { program } from './support.ts'

const REAL_PROFILE = '{"subscriptions":[{"id":"real-subscription","isDefault":true}]}'
const cwd = project(t, { '.azure/azureProfile.json': REAL_PROFILE })
const before = contentsOf(join(cwd, '.azure'))
const { emulator } = await started(t)
const env = { ...(await userEnvironment(cwd)), FAUXZURE_URL: emulator.url, AZURE_CONFIG_DIR: join(cwd, '.azure') }
const attempt = (words) => fauxzure(['run', '--', program('az'), ...words.split(' '), '--output=json'], { cwd, env })

async function az(words) {
  const { code, stdout, stderr } = await attempt(words)
  if (code !== 0) throw new Error(`az ${words}: ${stderr}`)
  return stdout && JSON.parse(stdout)
}

t.test('it is signed in, with a private profile and no telemetry', async (t) => {
  t.match(await az('account show'), { name: 'Fauxzure', user: { type: 'servicePrincipal' } })
  t.match(await az('config get core.collect_telemetry'), { value: 'false' })
  t.match(await az('group create -n g -l westeurope'), { name: 'g' })
  t.same(contentsOf(join(cwd, '.azure')), before)
  t.equal(readFileSync(join(cwd, '.azure/azureProfile.json'), 'utf8'), REAL_PROFILE)
})

// Debian 12's build cannot load `az network vnet` at all, so virtual networks go through `az resource`.
const VIRTUAL_NETWORK = '--resource-type Microsoft.Network/virtualNetworks'
const commands = [
  { command: 'network private-dns zone', name: 'tour.example', create: '', remove: ' --yes' },
  {
    command: 'resource',
    name: 'tour',
    every: ` ${VIRTUAL_NETWORK}`,
    create: ' -p {"addressSpace":{"addressPrefixes":["10.0.0.0/16"]}}',
    remove: '',
  },
  { command: 'appservice plan', name: 'tour', create: ' --sku B1', remove: ' --yes' },
  {
    command: 'apim',
    name: 'tour',
    create: ' --publisher-name Example --publisher-email team@example.com',
    remove: ' --yes',
  },
]

for (const { command, name, every = '', create, remove } of commands) {
  t.test(`az ${command} creates, shows, lists and deletes`, async (t) => {
    const target = `-g g -n ${name}${every}`
    const { id } = await az(`${command} create ${target}${create}`)
    t.match(await az(`${command} show ${target}`), { id, name })
    t.same(
      (await az(`${command} list -g g${every}`)).map((each) => each.name),
      [name],
    )
    t.equal(emulator.resources({ id }).length, 1)
    await az(`${command} delete ${target}${remove}`)
    t.same(emulator.resources({ id }), [])
  })
}

t.test('it meets scenarios', async (t) => {
  emulator.scenarios.enable('http-error', { params: { status: 409, code: 'Rehearsed' } })
  t.match(await attempt('group create -n h -l westeurope'), { code: 1, stderr: 'Rehearsed' })
})
