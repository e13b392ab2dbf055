import fs from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadConfiguration } from '../../server/terraform/configuration.ts'
import { guardProviders, guardSideEffects } from '../../server/wrapper/guards.ts'
import { commitAll, mockServer, project, runScript, writeFiles } from '../support/command.ts'

const provisioner = (marker) =>
  `resource "terraform_data" "it" {\n  provisioner "local-exec" { command = "touch ${marker}" }\n}\n`
const requires = (entry) => `terraform {\n required_providers {\n ${entry}\n }\n}\n`

function objection(t, files, allowances = {}) {
  const configuration = loadConfiguration(project(t, files), { testFolder: 'tests', isTofu: () => true })
  try {
    for (const guard of [guardProviders, guardSideEffects])
      guard(configuration, { allowedProviders: [], allowProvisioners: false, ...allowances })
    return 'allowed'
  } catch (error) {
    return error.message
  }
}

t.test('a foreign provider is found however it is named', async (t) => {
  const cases = {
    resource: { 'main.tf': '\ufeff\r\nresource "aws_s3_bucket" "b" {\r\n}\r\n' },
    data: { 'main.tf': 'check "c" {\n data "aws_region" "r" {}\n}' },
    'provider block': { 'main.tofu': 'provider aws {}' },
    'meta-argument': { 'main.tf': 'resource "random_pet" "p" { provider = aws.other }' },
    'a harmless local name': { 'main.tf': requires('random = { source = "hashicorp/aws" }') },
    'an override file': {
      'main.tf': 'resource "random_pet" "p" {}',
      'a_override.tf': requires('random = {\n"source": "hashicorp/aws"\n}'),
    },
    import: { 'main.tf': 'import {\n to = aws_vpc.v\n id = "x"\n}' },
    JSON: { 'main.tf.json': '{"resource": [{"aws_vpc": {"v": {}}}]}' },
    module: {
      'main.tf': 'module "a" { source = "./a" }',
      'a/main.tf': 'module "b" { source = "../b" }',
      'b/x.tf': 'ephemeral "aws_x" "x" {}',
    },
    'test module': {
      'tests/a.tftest.hcl': 'run "r" {\n module { source = "./setup" }\n}',
      'setup/main.tf': 'provider "aws" {}',
    },
  }
  for (const [name, files] of Object.entries(cases)) {
    t.match(objection(t, files), /provider hashicorp\/aws .* --allow-provider aws /, name)
    t.equal(objection(t, files, { allowedProviders: ['AWS'] }), 'allowed')
  }
  t.match(
    objection(t, { 'main.tf': requires('azurerm = { source = "example.com/hashicorp/azurerm" }') }),
    'example.com/hashicorp/azurerm',
  )
  const harmless = `${requires('az = { source = "Azure/azapi", configuration_aliases = [az.b] }\n tls = "~> 4"')}resource "azapi_resource" "r" { provider = az }
    data "terraform_remote_state" "s" {}\n# resource "aws_vpc" "v" {}\nresource "local_file" "f" { filename = "out/x" }`
  t.equal(objection(t, { 'main.tf': harmless, 'unused/main.tf': 'provider "aws" {}' }), 'allowed')
})

t.test('provisioners and writes outside the project are found', async (t) => {
  t.match(
    objection(t, { 'main.tf': provisioner('x') }),
    /main.tf:2: the local-exec provisioner .* --allow-provisioners/,
  )
  t.match(objection(t, { 'main.tf': 'removed {\n from = a.b\n provisioner "file" {}\n}' }), '--allow-provisioners')
  t.match(
    objection(t, { 'a.tf.json': '{"resource": {"null_resource": {"n": {"provisioner": [{"local-exec": {}}]}}}}' }),
    '--allow-provisioners',
  )
  t.match(
    objection(t, { 'main.tf': 'resource "local_file" "k" { filename = "/etc/app/config" }' }),
    '--allow-provider local',
  )
  t.equal(
    objection(t, { 'main.tf': 'resource "local_file" "k" { filename = join("/", [path.root, "a"]) }' }),
    'allowed',
  )
})

t.test('an archive that a data source writes is stopped as early as a plan', async (t) => {
  const configuration = loadConfiguration(
    project(t, { 'main.tf': 'data "archive_file" "a" { output_path = "/srv/a.zip" }' }),
  )
  t.throws(() => guardProviders(configuration, { allowedProviders: [] }), /--allow-provider archive/)
})

t.test('Terraform is stopped before a provisioner in a downloaded module, until the flag allows it', async (t) => {
  const folder = project(t)
  const marker = join(folder, '..', 'ran')
  writeFiles(folder, {
    '../module/main.tf': provisioner(marker),
    'main.tf': `module "m" { source = "git::file://${folder}/../module" }`,
  })
  commitAll(join(folder, '../module'))
  const refused = await runScript(
    folder,
    'terraform apply -auto-approve || terraform plan -out=p || terraform test || terraform plan',
  )
  t.equal(refused.stderr.match(/--allow-provisioners/g).length, 3)
  t.match(refused.stdout, '1 to add', 'a plain plan runs none, and is allowed')
  t.equal(fs.existsSync(marker), false)
  await runScript(folder, 'terraform apply -auto-approve', { flags: ['--allow-provisioners'] })
  t.equal(fs.existsSync(marker), true)
})

t.test("the child has neither real credentials nor the user's proxy", async (t) => {
  const mock = await mockServer(t)
  const env = {
    ARM_CLIENT_SECRET: 'REAL',
    ARM_ACCESS_KEY: 'REAL',
    AZURE_CLIENT_SECRET: 'REAL',
    https_proxy: mock.url,
    NO_PROXY: '.azure.com',
    no_proxy: '*',
  }
  const { stdout } = await runScript(project(t), 'env', { env })
  const seen = Object.fromEntries(stdout.split('\n').map((line) => line.split(/=(.*)/, 2)))
  t.notMatch(stdout, 'REAL')
  t.strictSame([seen.https_proxy, seen.HTTPS_PROXY], [seen.FAUXZURE_URL, seen.FAUXZURE_URL])
  t.notMatch(seen.NO_PROXY + seen.no_proxy, /azure|\*/)
})
