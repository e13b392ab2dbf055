// biome-ignore-all lint/suspicious/noTemplateCurlyInString: HCL has interpolations of its own
import fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import t from 'tap'
import { KnownSecrets } from '../../server/common/known-secrets.ts'
import { maskText } from '../../server/common/secrets.ts'
import { azureGroup, fauxzure, project, runScript, serve, userEnvironment } from '../support/command.ts'

const inGroup = 'resource_group_name = azurerm_resource_group.g.name\n location = "westeurope"'
const network = (space) =>
  `resource "azurerm_virtual_network" "v" {\n name = "v"\n ${inGroup}\n address_space = ["10.0.0.0/16"]\n}
  resource "azurerm_subnet" "s" {\n name = "s"\n resource_group_name = "g"\n virtual_network_name = azurerm_virtual_network.v.name\n address_prefixes = [${space}]\n}\n`

t.jobs = 2

const cases = {
  'a heredoc in a CRLF file': {
    files: {
      'main.tf': `${azureGroup}variable "range" { sensitive = true }\n${network('trimspace(var.range)')}`,
      'terraform.tfvars': 'range = <<-EOT\r\n  10.0.7.77/24\r\n  EOT\r\n',
    },
    shows: /InvalidCIDRNotation/,
  },
  'a computed value that is marked with sensitive()': {
    files: { 'main.tf': azureGroup + network('sensitive("${cidrhost("10.0.7.0/24", 77)}/24")') },
    shows: /InvalidCIDRNotation/,
  },
  'a marked value that the provider calls invalid': {
    files: {
      'main.tf': `${azureGroup}resource "azurerm_public_ip" "p" {\n name = "p"\n ${inGroup}\n allocation_method = sensitive("10.0.7.77")\n}`,
    },
    shows: /allocation_method/,
  },
}
for (const [name, { files, shows }] of Object.entries(cases)) {
  t.test(`no format shows ${name}`, async (t) => {
    const cwd = project(t, files)
    const reports = ['r.json', 'r.xml', 'r.md'].map((file) => join(cwd, '..', file))
    const args = ['check', ...reports.flatMap((path) => ['--report', path])]
    const { text } = await fauxzure(args, { cwd, env: await userEnvironment(cwd) })
    for (const shown of [text, ...reports.map((path) => fs.readFileSync(path, 'utf8'))]) {
      t.match(shown, shows)
      t.notMatch(shown, '10.0.7.77')
    }
  })
}

t.test('the control API masks what Terraform marks, also after a failure and a restart', async (t) => {
  const app = `variable "pin" { sensitive = true }
    variable "unsent" { sensitive = true }
    resource "random_password" "p" {\n length = 20\n special = false\n}
    output "password" {\n value = random_password.p.result\n sensitive = true\n}
    resource "azurerm_service_plan" "p" {\n name = "p"\n ${inGroup}\n os_type = "Linux"\n sku_name = "B1"\n}
    resource "azurerm_linux_web_app" "a" {\n name = "marked"\n ${inGroup}\n service_plan_id = azurerm_service_plan.p.id
      tags = { note = var.pin }
      site_config { app_command_line = "run \${var.pin} \${random_password.p.result}" }\n}\n`
  const cwd = project(t, { 'main.tf': azureGroup + app + network('sensitive("10.0.7.77/24")') })
  const first = await serve(t, ['--state', '../cloud'], { cwd })
  const env = { FAUXZURE_URL: first.url, TF_VAR_pin: 'PIN-1234', TF_VAR_unsent: 'NEVER-SENT' }
  const { stdout, stderr } = await runScript(
    cwd,
    '! terraform apply -auto-approve >&2; terraform output -raw password',
    { env },
  )
  t.match(stderr, /InvalidCIDRNotation/)
  const secrets = new RegExp(`PIN-1234|${stdout}|10\\.0\\.7\\.77`)
  const read = async ({ url }, path) => (await fetch(`${url}/_fauxzure/${path}`)).text()
  for (const path of ['requests', 'changes']) {
    t.match(await read(first, path), 'appCommandLine', path)
    t.notMatch(await read(first, path), secrets, path)
  }
  t.notMatch(await read(first, 'snapshot'), 'NEVER-SENT', 'a secret that Azure never got is not stored')
  first.child.kill()
  await first.done
  const second = await serve(t, ['--state', '../cloud'], { cwd })
  t.match(await read(second, 'snapshot'), 'PIN-1234')
  t.match(await read(second, 'resources'), '"note":"***"')
  t.notMatch(await read(second, 'resources'), secrets)
})

t.test("a command line's password is masked even if nothing marks it", async (t) => {
  t.equal(maskText('run --password hunter2 --port 80'), 'run --password *** --port 80')
  t.equal(maskText('run --client-secret "a b" -v'), 'run --client-secret *** -v')
  t.equal(maskText('login --password-stdin --token --verbose'), 'login --password-stdin --token --verbose')
})

t.test('no known secret survives masking, however secrets overlap', async (t) => {
  const word = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength, maxLength: 7 })
  const property = fc.property(fc.array(word(4)), fc.array(word(0)), (values, words) => {
    const secrets = new KnownSecrets()
    secrets.add(values)
    const text = words.flatMap((each, at) => [each, values[at] ?? '']).join('')
    const masked = secrets.maskText(text)
    return values.every((value) => !masked.includes(value)) && (values.length > 0 || masked === text)
  })
  await t.resolves(fc.assert(property, { seed: 1 }))
})
