import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { parseEnv } from 'node:util'
import t from 'tap'
import { builtInScenarios } from '../../scenarios/index.ts'
import { formatEnvironment } from '../../server/cli/commands/env.ts'
import { trustCommand } from '../../server/cli/commands/trust.ts'
import { localCaFile } from '../../server/edge/certificates.ts'
import { cacheFolder } from '../../server/system/cache-folder.ts'
import { describeFailure } from '../../server/system/messages.ts'
import { cliPath, fauxzure, mockServer, project, runScript, serve, start, userEnvironment } from '../support/command.ts'

const scenario = builtInScenarios.find(({ enabledByDefault, parameters }) => !enabledByDefault && parameters).name
const subscription = '/subscriptions/11111111-2222-3333-4444-555555555555'
const callAzure = (method, path, body?) =>
  `"${process.execPath}" -e 'fetch(process.env.FAUXZURE_URL + "${path}?api-version=2024-05-01", { method: "${method}", headers: { authorization: "Bearer x", "content-type": "application/json" }, body: JSON.stringify(${JSON.stringify(body)}) }).then((r) => r.text()).then(console.log)'`

t.test('run passes on output, input, signals and the exit code', async (t) => {
  const cwd = project(t)
  const env = await userEnvironment(cwd)
  const echo = start(['run', 'sh', '-c', 'cat; echo "$1" >&2; exit 7', 'sh', '--scenario'], { cwd, env })
  echo.child.stdin.end('in')
  t.hasStrict(await echo.done, { code: 7, stdout: 'in', stderr: '--scenario\n' })
  for (const [signal, script, code] of [
    ['SIGINT', 'trap "exit 5" INT;', 5],
    ['SIGTERM', '', 143],
  ]) {
    const run = start(['run', '--', 'sh', '-c', `${script} echo ready; while :; do sleep 0.05; done`], { cwd, env })
    await run.sees(/ready/)
    run.child.kill(signal)
    t.equal((await run.done).code, code, signal)
  }
})

t.test('Terraform collects garbage less often, unless the user has chosen', async (t) => {
  const cwd = project(t, { 'terraform.sh': '#!/bin/sh\necho $GOGC $GOMEMLIMIT' })
  fs.renameSync(`${cwd}/terraform.sh`, `${cwd}/terraform`)
  const seenWith = async (own) =>
    (await runScript(cwd, 'terraform version', { env: { PATH: `${cwd}:${process.env.PATH}`, ...own } })).stdout
  t.match(await seenWith({ GOGC: '', GOMEMLIMIT: '' }), /^400 \d{9,}\n$/)
  t.equal(await seenWith({ GOGC: '50', GOMEMLIMIT: '1GiB' }), '50 1GiB\n')
})

t.test('the cloud lasts from one run to the next, and --given adds to it', async (t) => {
  const group = `${subscription}/resourceGroups/hub`
  const table = {
    id: `${group}/providers/Microsoft.Network/routeTables/t`,
    location: 'uksouth',
    resourceGroup: 'hub',
    tags: null,
    properties: {},
  }
  const cwd = project(t, {
    'table.json': `\ufeff${JSON.stringify(table)}`,
    'outputs.json': '{"name": {"value": "given", "type": "string"}}',
    'main.tf':
      'data "terraform_remote_state" "hub" {\n backend = "azurerm"\n workspace = "prod"\n}\noutput "name" { value = data.terraform_remote_state.hub.outputs.name }',
  })
  const first = await runScript(cwd, 'echo $ARM_SUBSCRIPTION_ID; terraform plan -no-color', {
    flags: ['--given', 'table.json', '--given', 'hub=outputs.json'],
  })
  t.match(first.stdout, /^11111111-2222.*name = "given"/s, first.stderr)
  t.match(JSON.parse((await runScript(cwd, callAzure('GET', table.id))).stdout), { name: 't', location: 'uksouth' })
})

t.test('each mistake gets one line', async (t) => {
  const cwd = project(t, { 'main.tf': 'locals {}', 'odd.json': '[1]' })
  const taken = new URL((await mockServer(t)).url).port
  const cases = [
    [['run', '--scenario', `${scenario}x`, 'true'], `Did you mean "${scenario}"?`],
    [['run', '--scenario', `${scenario}:nonsense=1`, 'true'], /parameter "nonsense". Did you mean/],
    [['check', '--no-scenario', 'nope'], 'Unknown scenario'],
    [['check', '--given', '.', '--scenario', `${scenario}:nonsense=1`], 'parameter "nonsense"'],
    [['check', '--no-rule', 'nope'], 'Unknown rule'],
    [['snapshot', 'export', '--state', '.'], 'There is no state in "."'],
    [['run', ''], 'The command is empty'],
    [['serve', '--ephemeral', '--no-rule', 'nope'], 'Unknown rule'],
    [['serve', '--ephemeral', '--port', taken], taken],
    [['serve', '--port', '70000'], 'from 0 to 65535'],
    [['run', '--backend', 'host', 'true'], '--backend api.example.com='],
    [['run', '--given', 'odd.json', 'true'], 'az resource show'],
    [['run', '--state', 'main.tf/x', 'true'], 'main.tf/x'],
    [['run', 'terraform', 'plan'], 'terraform was not found on PATH. Install it'],
    [['check'], 'terraform was not found on PATH'],
    [['check', 'nowhere'], 'There is no folder nowhere'],
    [['check', '-var-file', 'none.tfvars'], 'none.tfvars does not exist'],
    [['sreve'], 'Did you mean serve?'],
  ]
  const env = { ...(await userEnvironment(cwd)), PATH: cwd }
  for (const [args, expected] of cases) {
    const { code, stdout, stderr } = await fauxzure(args, { cwd, env })
    t.match(
      { code, stdout, lines: stderr.trim().split('\n').length, stderr },
      { code: 2, stdout: /^$/, lines: 1, stderr: expected },
      args.join(' '),
    )
  }
  t.hasStrict(await fauxzure(['run', 'no-such-program'], { cwd, env }), {
    code: 127,
    stderr: 'fauxzure: no-such-program was not found.\n',
  })
})

t.test('a folder that cannot be written is answered with the setting that moves it', async (t) => {
  const denied = (path) => Object.assign(new Error(`EACCES: ${path}`), { code: 'EACCES', syscall: 'mkdir', path })
  t.match(describeFailure(denied('.fauxzure/terraform')), /EACCES.* --state\.$/)
  t.match(describeFailure(denied(cacheFolder('shims'))), /EACCES.* FAUXZURE_CACHE_DIR\.$/)
  t.equal(describeFailure(denied('main.tf')), 'EACCES: main.tf')
})

t.test('a running server: scenario, run and env', async (t) => {
  const cwd = project(t, { 'main.tf': 'resource "terraform_data" "it" {}' })
  const server = await serve(t, [], { cwd })
  const env = { ...(await userEnvironment(cwd)), FAUXZURE_URL: server.url, ARM_ACCESS_KEY: 'REAL' }
  const command = async (...args) => (await fauxzure(args, { cwd, env })).stdout
  const isOn = async () =>
    (await (await fetch(`${server.url}/_fauxzure/scenarios`)).json()).find(({ name }) => name === scenario).enabled

  t.equal(await command('scenario', 'on', `${scenario}:times=2`), `${scenario} is on.\n`)
  t.match(await command('scenario', 'list'), new RegExp(`^${scenario} +on `, 'm'))
  t.equal(await command('scenario', 'off', scenario), `${scenario} is off.\n`)
  const inside = await command('run', '--scenario', scenario, process.execPath, cliPath, 'scenario', 'show', scenario)
  t.match(inside, new RegExp(`^${scenario} \\(on\\)\nCause .*\nParameters `, 's'))
  t.equal(await isOn(), false, 'run puts the scenario back')

  const shell = `eval "$("${process.execPath}" "${cliPath}" env)"; terraform apply -auto-approve -no-color; echo "key=$ARM_ACCESS_KEY."`
  t.match(execFileSync('sh', ['-c', shell], { cwd, env, encoding: 'utf8', stdio: 'pipe' }), /1 added.*key=\.\n$/s)
  t.strictSame(fs.readdirSync(cwd), ['.fauxzure', 'main.tf'])
  const json = JSON.parse(await command('env', '--format', 'json'))
  t.hasStrict(json, { HTTPS_PROXY: server.url, ARM_ACCESS_KEY: '' })
  t.strictSame({ ...parseEnv(await command('env', '--format', 'dotenv')) }, json)

  server.child.kill('SIGTERM')
  t.hasStrict(await server.done, { code: 0, stdout: `${server.url}\n` })
  const { stdout, stderr } = spawnSync('sh', ['-c', shell], { cwd, env, encoding: 'utf8' })
  t.match(stderr, /No emulator answers.*fauxzure-env-failed/s, 'a shell whose env failed cannot run Terraform')
  t.notMatch(stdout, 'added')
})

t.test('values stay text in each shell', async (t) => {
  const changes = { set: { A: `it's $(x) "y" \u2019` }, unset: ['B', 'C;rm'] }
  t.equal(
    execFileSync('sh', ['-c', `${formatEnvironment(changes, 'sh')}\nprintf %s "$A"`], { encoding: 'utf8' }),
    changes.set.A,
  )
  t.equal(formatEnvironment(changes, 'powershell'), `$env:B = $null\n$env:A = 'it''s $(x) "y" \u2019\u2019'`)
})

t.test("trust changes the user's own store only, and nothing on Linux", async (t) => {
  const ca = await localCaFile()
  t.strictSame(trustCommand('win32', ca, false), ['certutil', '-user', '-addstore', 'Root', ca])
  t.match(
    trustCommand('darwin', ca, true).join(' '),
    /^security delete-certificate -t -Z [0-9A-F]{40} .*login.keychain-db$/,
  )
  t.equal(trustCommand('linux', ca, false), undefined)
})
