// biome-ignore-all lint/suspicious/noTemplateCurlyInString: HCL has interpolations of its own
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import {
  check,
  commitAll,
  contentsOf,
  mockServer,
  project,
  start,
  until,
  userEnvironment,
  writeFiles,
} from '../support/command.ts'

const provider = 'provider "azurerm" {\n  features {}\n}\n'
const group = (name = 'g', extra = '') =>
  `resource "azurerm_resource_group" "${name}" {\n  name     = "${name}"\n  location = "westeurope"\n${extra}}\n`
const inGroup = 'resource_group_name = azurerm_resource_group.g.name\n  location = "westeurope"'
const network = (extra = '') =>
  `resource "azurerm_virtual_network" "v" {\n  name = "v"\n  ${inGroup}\n  address_space = ["10.0.0.0/16"]\n${extra}}\n`
const subnet = (name, prefix) =>
  `resource "azurerm_subnet" "${name}" {\n  name = "${name}"\n  resource_group_name = "g"\n  virtual_network_name = azurerm_virtual_network.v.name\n  address_prefixes = [${prefix}]\n}\n`
const phasesOf = (report) => report.phases.map(({ name, status }) => `${name} ${status}`).join(', ')

/** The IDs of the processes whose command line or environment names a folder. */
function processesUsing(folder) {
  const lines = execFileSync('ps', ['axeww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: 1e8 }).split('\n')
  return lines.filter((line) => line.includes(folder)).map((line) => ({ pid: Number.parseInt(line, 10), line }))
}

async function startCheck(t, files, args = []) {
  const cwd = project(t, files)
  const temporary = join(cwd, '..', 'tmp')
  fs.mkdirSync(temporary)
  const env = { ...(await userEnvironment(cwd)), TMPDIR: temporary }
  return { cwd, temporary, ...start(['check', '--json', ...args], { cwd, env }) }
}

t.jobs = 2

t.test('a clean configuration, with a relative module, a real backend and two subscriptions', async (t) => {
  const mock = await mockServer(t)
  const folder = project(t, {
    'live/main.tf': `terraform {\n backend "http" { address = "${mock.url}" }\n}\n${provider}
      provider "azurerm" {\n alias = "other"\n subscription_id = "11111111-2222-3333-4444-555555555555"\n features {}\n}
      module "one" { source = "../module" }
      module "two" {\n source = "../module"\n providers = { azurerm = azurerm.other }\n}`,
    'module/main.tf': group('g', '  tags = { note = file("${path.module}/note.txt") }\n'),
    'module/note.txt': 'from a file',
  })
  const before = contentsOf(folder)
  const report = await check(folder, ['live'])
  t.equal(phasesOf(report), 'init passed, apply passed, plan passed, update passed, destroy passed')
  t.match(report.phases[3].note, '2 resources', 'the same name in two subscriptions is two resources')
  t.strictSame(
    [report.code, contentsOf(folder), fs.readdirSync(folder), mock.requests],
    [0, before, ['live', 'module'], []],
  )
})

t.test('a refusal has its place and cause, and no format shows a secret', async (t) => {
  const main = `${provider}${group()}${network()}variable "range" { sensitive = true }\n${subnet('s', 'var.range')}`
  const folder = project(t, { 'main.tf': main, 'values.tfvars': '\ufeffrange = "10.0.1.0/24"\r\n' })
  const reports = ['r.json', 'r.xml', 'r.md'].map((name) => join(folder, '..', name))
  const args = [
    'check',
    '-var-file=values.tfvars',
    '-var',
    'range=10.9.9.0/24',
    ...reports.flatMap((path) => ['--report', path]),
  ]
  const { code, stdout } = await start(args, { cwd: folder, env: await userEnvironment(folder) }).done
  const texts = reports.map((path) => fs.readFileSync(path, 'utf8'))
  t.equal(code, 1)
  t.match(JSON.parse(texts[0]).findings, [
    { kind: 'refusal', address: 'azurerm_subnet.s', file: 'main.tf', line: 15, code: /^Netcfg/, wayOut: /./ },
  ])
  for (const text of [stdout, ...texts]) {
    t.match(text, /azurerm_subnet.s.*Netcfg/s)
    t.notMatch(text, '10.9.9.0')
  }
})

t.test('--from lists what really changes, against a git reference', async (t) => {
  const table = (name, routes) =>
    `resource "azurerm_route_table" "t" {\n name = "${name}"\n ${inGroup}\n${routes.map((route, index) => `route {\n name = "${route}"\n address_prefix = "10.${index}.0.0/16"\n next_hop_type = "None"\n}\n`).join('')}}\n`
  const address = (zone) =>
    `resource "azurerm_public_ip" "p" {\n name = "p"\n ${inGroup}\n allocation_method = "Static"\n zones = ["${zone}"]\n}\n`
  const folder = project(t, {
    'infra/main.tf': provider + group() + group('old') + table('t', ['a', 'b']) + address(1),
  })
  commitAll(folder)
  writeFiles(folder, {
    'infra/main.tf':
      provider + group('g', 'lifecycle { prevent_destroy = true }\n') + table('t', ['a', 'b', 'c']) + address(2),
  })
  const before = contentsOf(folder)
  const report = await check(folder, ['infra', '--from', 'HEAD'])
  t.strictSame(
    report.changes
      .filter(({ action }) => action !== 'changed')
      .map(({ address, text, destructive }) => [address, text, destructive]),
    [
      ['azurerm_public_ip.p', 'public ip address p replaced', true],
      ['azurerm_resource_group.old', 'resource group old deleted', true],
      ['azurerm_route_table.t', 'route c added', false],
    ],
  )
  t.match(
    [report.code, report.phases.at(-1)],
    [0, { name: 'destroy', status: 'skipped', note: 'prevent_destroy is set' }],
  )
  t.strictSame(contentsOf(folder), before, 'the repository is untouched')
})

t.test("both versions of --from reuse the user's downloaded modules, and leave them as they are", async (t) => {
  const folder = project(t, { '../module/main.tf': 'resource "terraform_data" "it" {}', '.gitignore': '.terraform' })
  const source = join(folder, '../module')
  writeFiles(folder, { 'main.tf': `module "m" { source = "git::file://${source}" }` })
  for (const repository of [source, folder]) commitAll(repository)
  execFileSync('terraform', ['get'], { cwd: folder, env: await userEnvironment(folder) })
  fs.rmSync(source, { recursive: true })
  fs.renameSync(join(folder, '.terraform/modules'), join(folder, '.terraform/shared'))
  fs.symlinkSync(join(folder, '.terraform/shared'), join(folder, '.terraform/modules'))
  const before = contentsOf(folder)
  const report = await check(folder, ['--from', 'HEAD', '--no-destroy'])
  t.strictSame([report.findings, report.changes], [[], []])
  t.strictSame(contentsOf(folder), before)
})

t.test('--given answers data sources, imports and remote state; without it there is a hint', async (t) => {
  const id = '/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/legacy'
  const folder = project(t, {
    'hub/main.tf': `${provider}${group()}${network()}output "name" { value = azurerm_virtual_network.v.name }`,
    'legacy.json': JSON.stringify({
      id,
      name: 'legacy',
      location: 'westeurope',
      tags: null,
      properties: { provisioningState: 'Succeeded' },
    }),
    'app/main.tf': `${provider}data "terraform_remote_state" "hub" {\n backend = "azurerm"\n config = { key = "hub" }\n}
      data "azurerm_virtual_network" "v" {\n name = data.terraform_remote_state.hub.outputs.name\n resource_group_name = "g"\n}
      data "azurerm_resource_group" "g" { name = "g" }
      import {\n to = azurerm_resource_group.legacy\n id = "${id}"\n}\n${group('legacy')}`,
  })
  const without = await check(folder, ['app'])
  t.equal(without.code, 2)
  t.strictSame(
    without.findings.map(({ wayOut }) => wayOut.includes('--given')),
    [true, true, true],
  )
  const report = await check(folder, ['app', '--given', 'hub', '--given', 'legacy.json'])
  t.strictSame([report.code, report.findings], [0, []])
})

t.test('what is only stored or assumed is listed, and does not fail', async (t) => {
  const hub =
    '/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/v/subnets/s'
  const main = `${provider}${group()}resource "azurerm_dev_center" "d" {\n name = "center"\n ${inGroup}\n}
    resource "azurerm_network_interface" "n" {\n name = "n"\n ${inGroup}\n ip_configuration {\n name = "i"\n subnet_id = "${hub}"\n private_ip_address_allocation = "Dynamic"\n }\n}`
  const report = await check(project(t, { 'main.tf': main }), ['--no-destroy', '--tofu'], { program: 'tofu' })
  t.match(report, { code: 0, storedOnly: [/Microsoft.DevCenter\/devcenters/i], assumed: [hub] })
  t.match(phasesOf(report), /destroy skipped$/)
})

t.test('all that --exec prints is shown, and its calls count however many they are', async (t) => {
  const group = '/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/g'
  // The large bodies push the first calls out of the emulator's own log.
  const script = `
    const put = (id, properties) => fetch(process.env.FAUXZURE_URL + id + '?api-version=2022-09-01',
      { method: 'PUT', body: JSON.stringify({ location: 'westeurope', properties }) }).then((answer) => answer.text())
    await put('${group}')
    await put('${group}/providers/Contoso.Early/things/a', {})
    for (let count = 0; count < 90; count++) await put('${group}/providers/Contoso.Late/things/a', { text: ' '.repeat(250_000) })
    console.log('twice\\ntwice')`
  const files = { 'main.tf': 'resource "terraform_data" "it" {}', 'smoke.mjs': script }
  const { stdout, stderr } = await (
    await startCheck(t, files, ['--no-destroy', '--exec', `"${process.execPath}" smoke.mjs`])
  ).done
  t.match(stderr, 'twice\ntwice\n')
  t.strictSame(JSON.parse(stdout).storedOnly, ['Contoso.Early/things', 'Contoso.Late/things'])
})

t.test('a plan that never settles names the field and the scenario', async (t) => {
  const main = `${provider}${group()}resource "azurerm_static_web_app" "w" {\n name = "w"\n ${inGroup}\n}`
  const report = await check(project(t, { 'main.tf': main }), [
    '--scenario',
    'static-site-provider-lock',
    '--no-destroy',
  ])
  t.match(report.findings, [
    { kind: 'never-settles', address: 'azurerm_static_web_app.w', line: 8, scenarios: ['static-site-provider-lock'] },
  ])
  t.match(
    report.findings[0].details.join('\n'),
    /repository_url: configured nothing, read back "https.*repositoryUrl: sent nothing, came back "https/s,
  )
  t.equal(report.findings.length, 1, 'the update does not report it again')
})

t.test('a resource that exists outside the state comes with its import command', async (t) => {
  const main = `${provider}${group()}resource "azurerm_service_plan" "p" {\n for_each = toset(["a"])\n name = "p"\n ${inGroup}\n os_type = "Linux"\n sku_name = "B1"\n}`
  const report = await check(project(t, { 'main.tf': main }), ['--scenario', 'resource-404-after-create'])
  t.match(report, {
    code: 1,
    findings: [
      { kind: 'error', scenarios: ['resource-404-after-create'] },
      { kind: 'orphan', line: 8 },
    ],
  })
  t.match(
    report.findings[1].wayOut,
    /terraform import 'azurerm_service_plan.p\["a"\]' \/subscriptions\/.*\/serverFarms\/p$/,
  )
})

t.test('an operation that the emulator lacks, and an invalid configuration, give no verdict', async (t) => {
  const main = `${provider}${group()}resource "azurerm_maps_account" "m" {\n name = "maps"\n ${inGroup}\n sku_name = "G2"\n}`
  const folder = project(t, {
    'gap/main.tf': main,
    'invalid/main.tf': 'variable "needed" {}',
    'late/main.tf': `${provider}data "azurerm_client_config" "c" {}
      resource "azurerm_resource_group" "g" {\n name = "\${data.azurerm_client_config.c.tenant_id}?"\n location = "westeurope"\n}`,
  })
  t.match(await check(folder, ['gap']), {
    code: 2,
    findings: [{ kind: 'not-implemented', address: 'azurerm_maps_account.m', cause: /listKeys/i }],
  })
  t.match(await check(folder, ['invalid']), {
    code: 2,
    findings: [{ kind: 'cannot-run', file: 'invalid/main.tf', line: 1, cause: /"needed"/ }],
  })
  t.match(await check(folder, ['late']), { code: 2, findings: [{ kind: 'cannot-run' }] }, 'a look-up is no apply')
})

t.test('a sweep finds the scenario that breaks an update', async (t) => {
  const example = fs.readFileSync(packagePath('examples/static-site/main.tf'))
  const report = await check(project(t, { 'main.tf': example }), ['--sweep'])
  const row = report.sweep.find(({ scenario }) => scenario.startsWith('static-site-provider-lock'))
  t.strictSame([report.code, report.findings], [1, []])
  t.match(row, {
    outcome: 'fails',
    reproduce: /^fauxzure check \. --scenario static-site-provider-lock/,
    findings: [{ phase: 'update', address: 'azurerm_static_site.docs', cause: /Cannot change the Provider/ }],
  })
})

t.test('the verdict survives the end of the warm provider', async (t) => {
  const run = await startCheck(t, { 'main.tf': provider + group() })
  await run.sees(/Running plan/, 'stderr')
  const [{ pid }] = processesUsing(run.temporary).filter(({ line }) =>
    /^ *\d+ \S+terraform-provider-azurerm/.test(line),
  )
  process.kill(pid, 'SIGKILL')
  t.match(await run.done, { code: 0, stdout: /"verdict": "clean"/ })
})

t.test('an interrupt leaves no process and no file', async (t) => {
  const slow =
    'resource "terraform_data" "slow" {\n provisioner "local-exec" { command = "touch $TMPDIR/started; sleep 100" }\n}'
  const run = await startCheck(t, { 'main.tf': provider + group() + slow }, ['--allow-provisioners'])
  await run.sees(/Running apply/, 'stderr')
  const [home] = fs.readdirSync(run.temporary)
  while (!fs.existsSync(join(run.temporary, home, 'started')) && run.child.exitCode === null)
    await new Promise((resolve) => setTimeout(resolve, 50))
  t.ok(processesUsing(run.temporary).length > 3)
  run.child.kill('SIGINT')
  t.hasStrict(await run.done, { code: 130, stdout: '' })
  t.strictSame(
    [processesUsing(run.temporary), fs.readdirSync(run.temporary), fs.readdirSync(run.cwd)],
    [[], [], ['main.tf']],
  )
})

t.test('a check that is killed leaves no folder for long', async (t) => {
  const run = await startCheck(t, { 'main.tf': provider + group() })
  await run.sees(/Running apply/, 'stderr')
  t.equal(fs.readdirSync(run.temporary).length, 1)
  run.child.kill('SIGKILL')
  await until(() => processesUsing(run.temporary).length === 0)
  t.strictSame(fs.readdirSync(run.temporary), [])
})
