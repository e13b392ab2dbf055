import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { platform } from '../../scripts/toolchain/sources.ts'
import { otherProviders, toolchain } from '../../scripts/toolchain/toolchain.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'
import { prune, withShortWaits } from '../../server/terraform/short-waits/cache.ts'
import {
  azureGroup,
  check,
  cliPath,
  contentsOf,
  fauxzure,
  project,
  userEnvironment,
  writeFiles,
} from '../support/command.ts'

const tools = { providers: ['time'] }
const sleep = (duration, name = 's', extra = '') =>
  `resource "time_sleep" "${name}" {\n create_duration = "${duration}"\n${extra}}\n`
// With real waits this outlasts the test's own limit.
const longSleep = sleep('6m')
/** Lists the programs of the time provider that run for this test. */
const listing = (name, after) => `resource "terraform_data" "${name}" {
  depends_on = [${after}]
  provisioner "local-exec" {
    command = "for p in /proc/[0-9]*; do [ \\"$(readlink $p/cwd)\\" != \\"$PWD\\" ] || echo ${name} $(readlink $p/exe); done"
  }
}\n`
const programsIn = (text, name) =>
  [...text.matchAll(new RegExp(`\\): ${name} (\\S*terraform-provider-time\\S*)`, 'g'))]
    .map(([, path]) => (path.includes('/copies/') ? 'copy' : 'original'))
    .sort()

async function run(cwd, flags, args = ['apply', '-auto-approve', '-no-color'], env = {}) {
  return fauxzure(['run', ...flags, 'terraform', ...args], {
    cwd,
    env: { ...(await userEnvironment(cwd, tools)), ...env },
  })
}

t.jobs = 2

t.test("a sleep is short, and the user's .terraform and lock file know nothing of it", async (t) => {
  const cwd = project(t, { 'main.tf': longSleep })
  const { program, env } = await toolchain(tools)
  execFileSync(program, ['init'], { cwd, env })
  const before = contentsOf(cwd)
  t.match(await run(cwd, []), { code: 0, stdout: '1 added' })
  t.match(await fauxzure(['check'], { cwd, env: await userEnvironment(cwd, tools) }), { code: 0 })
  t.strictSame(contentsOf(cwd), before)
})

t.test('the original runs with --real-waits, and while a scenario about time is on', async (t) => {
  const programsUnder = async (...flags) => {
    const cwd = project(t, { 'main.tf': sleep('1ms') + listing('seen', 'time_sleep.s') })
    return programsIn((await run(cwd, ['--allow-provisioners', ...flags])).stdout, 'seen')
  }
  t.strictSame(await programsUnder(), ['copy'])
  t.strictSame(await programsUnder('--scenario', 'small-pages'), ['copy'])
  t.strictSame(await programsUnder('--scenario', 'lock-lingers-after-delete'), ['original'])
  t.notMatch(String(await programsUnder('--real-waits')), 'copy')
})

t.test('a scenario about time that is switched on during an apply gets the original from then on', async (t) => {
  const turnOn = `resource "terraform_data" "on" {
    depends_on = [terraform_data.before]
    provisioner "local-exec" { command = "'${process.execPath}' '${cliPath}' scenario on slow-ase" }
  }\n`
  const first = sleep('1ms') + listing('before', 'time_sleep.s')
  const second = sleep('1ms', 'later', 'depends_on = [terraform_data.on]\n') + listing('after', 'time_sleep.later')
  const { code, stdout } = await run(project(t, { 'main.tf': first + turnOn + second }), ['--allow-provisioners'])
  t.strictSame([code, programsIn(stdout, 'before'), programsIn(stdout, 'after')], [0, ['copy'], ['copy', 'original']])
})

t.test(
  'each alias changes resources through a process of its own, also where their settings are the same',
  async (t) => {
    const aliases = 'provider "time" {}\nprovider "time" { alias = "b" }\n'
    const main =
      aliases + sleep('1ms') + sleep('1ms', 'b', 'provider = time.b\n') + listing('seen', 'time_sleep.s, time_sleep.b')
    const { stdout } = await run(project(t, { 'main.tf': main }), ['--allow-provisioners'])
    t.strictSame(programsIn(stdout, 'seen'), ['copy', 'copy'])
  },
)

t.test('a temporary folder with a long name is no obstacle', async (t) => {
  const cwd = project(t, { 'main.tf': longSleep })
  const TMPDIR = join(cwd, '..', 'x'.repeat(100))
  fs.mkdirSync(TMPDIR)
  t.match(await run(cwd, [], undefined, { TMPDIR }), { code: 0 })
})

t.test('a scenario is about time if it lasts for seconds or for many requests, also in a subscription', async (t) => {
  const aboutTime = (name, settings, subscription?) => {
    const { scenarios } = createEngine()
    scenarios.enable(name, settings)
    return scenarios.aboutTime(subscription)
  }
  t.strictSame(aboutTime('stale-list-after-delete', {}), [])
  t.strictSame(aboutTime('stale-list-after-delete', { params: { lists: 99 } }), ['stale-list-after-delete'])
  t.strictSame(aboutTime('http-error', { times: 50 }), ['http-error'])
  t.strictSame(aboutTime('latency', { params: { seconds: 0 } }), [])
  const [mine, other] = ['1', '2'].map((digit) => '00000000-0000-0000-0000-000000000000'.replaceAll('0', digit))
  t.strictSame(
    [undefined, mine, other].map((asking) => aboutTime('latency', { match: { subscription: mine } }, asking)),
    [['latency'], ['latency'], []],
  )
})

t.test("a timeout that the provider's waits could use up keeps them", async (t) => {
  const withTimeout = (create) => azureGroup.replace('"westeurope"', `"westeurope"\n timeouts { create = "${create}" }`)
  const notice = async (create) => (await run(project(t, { 'main.tf': withTimeout(create) }), [], ['plan'])).stderr
  t.match(await notice('1m30s'), /hashicorp\/azurerm keeps its own waits.* main.tf:7/)
  t.notMatch(await notice('1h'), 'waits')
})

t.test('a provider that does not match the lock file is refused by Terraform', async (t) => {
  const cwd = project(t, { 'main.tf': longSleep })
  const { providers } = await toolchain(tools)
  const installed = join(cwd, '../plugins/registry.terraform.io/hashicorp/time', otherProviders.time, platform)
  fs.cpSync(dirname(providers.time), installed, { recursive: true })
  t.match(await run(cwd, [], ['init', `-plugin-dir=${join(cwd, '../plugins')}`]), { code: 0 })
  fs.appendFileSync(join(installed, fs.readdirSync(installed)[0]), 'changed')
  t.match(await run(cwd, []), { code: 1, stderr: /does not match any of the\s+checksums/ })
})

t.test('a changed version constraint is noticed, although Terraform does not start the provider', async (t) => {
  const requiring = (version) => `terraform {\n required_providers { time = "${version}" }\n}\n${sleep('1ms')}`
  const cwd = project(t, { 'main.tf': requiring(otherProviders.time) })
  t.match(await run(cwd, []), { code: 0 })
  writeFiles(cwd, { 'main.tf': requiring('0.1.0') })
  t.match(await run(cwd, []), { code: 1, stderr: /does not match\s+configured version constraint/ })
})

t.test("a hosted provider's lines are in Terraform's log", async (t) => {
  const { stderr } = await run(project(t, { 'main.tf': longSleep }), [], ['plan'], { TF_LOG_PROVIDER: 'trace' })
  t.match(stderr, /"tf_rpc":"PlanResourceChange"/)
})

t.test('a truncated or foreign program runs as it is, with one line that says so', async (t) => {
  const { providers } = await toolchain(tools)
  const folder = project(t, {
    'cut/terraform-provider-time': fs.readFileSync(providers.time).subarray(0, 5_000_000),
    'foreign/terraform-provider-time': `#!/bin/sh\nexec "${providers.time}" "$@"\n`,
  })
  for (const name of ['cut', 'foreign', 'foreign']) {
    const lines = []
    const provider = {
      source: 'hashicorp/time',
      version: '1.0.0',
      hashes: [],
      program: join(folder, name, 'terraform-provider-time'),
    }
    t.equal(await withShortWaits(provider, (line) => lines.push(line)), undefined)
    t.match(lines, { length: 1, 0: /^hashicorp\/time 1.0.0 runs as it is, with its own waits: it is / })
  }
  const plugins = join(folder, `plugins/registry.terraform.io/hashicorp/time/1.0.0/${platform}`)
  fs.cpSync(join(folder, 'foreign'), plugins, { recursive: true })
  fs.chmodSync(join(plugins, 'terraform-provider-time'), 0o755)
  writeFiles(folder, { 'main.tf': sleep('1ms') })
  await run(folder, [], ['init', `-plugin-dir=${join(folder, 'plugins')}`])
  t.match(await run(folder, []), {
    code: 0,
    stdout: '1 added',
    stderr: /^fauxzure: hashicorp\/time 1.0.0 runs as it is.*\n$/,
  })
})

t.test('pruning removes what is old, what was left half made, and the least recently used', async (t) => {
  const hoursUnused = { newest: 0, 'young.partial': 0.1, 'old.partial': 2, older: 3, oldest: 4, forgotten: 1000 }
  const folder = project(
    t,
    Object.fromEntries(Object.keys(hoursUnused).map((name) => [name, name === 'forgotten' ? '' : 'x'])),
  )
  for (const [name, hours] of Object.entries(hoursUnused))
    fs.utimesSync(join(folder, name), 0, Date.now() / 1000 - hours * 3600)
  prune(folder, 3)
  t.strictSame(fs.readdirSync(folder), ['newest', 'older', 'young.partial'])
})

t.test('a destroy that Azure blocks is a finding long before the provider would give up', async (t) => {
  const folder = project(t, { 'main.tf': azureGroup })
  const add = `put() { "${process.execPath}" -e 'fetch(process.env.FAUXZURE_URL + process.argv[1], { method: "PUT", body: process.argv[2] })' "$@"; }
    put "/subscriptions/$ARM_SUBSCRIPTION_ID/resourceGroups/g/providers/Microsoft.Network/routeTables/stray?api-version=2024-05-01" '{"location": "westeurope"}'`
  t.match(await check(folder, ['--exec', add]), {
    code: 1,
    findings: [
      { phase: 'destroy', address: 'azurerm_resource_group.g', cause: /still holds/, details: [/routeTables\/stray$/] },
    ],
  })
})
