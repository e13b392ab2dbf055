// biome-ignore-all lint/suspicious/noTemplateCurlyInString: HCL has interpolations of its own
// The configurations use terraform_data, which needs no provider: the state is what is under test here.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { contentsOf, mockServer, project, runScript, start, userEnvironment, writeFiles } from '../support/command.ts'

const main = `
variable "value" { default = "emulated" }
resource "terraform_data" "it" { input = var.value }
output "value" { value = terraform_data.it.output }
`
const realState = JSON.stringify({
  version: 4,
  terraform_version: '1.5.0',
  serial: 7,
  lineage: 'real',
  outputs: { value: { value: 'REAL-SECRET', type: 'string' } },
  resources: [],
})
const apply = 'terraform apply -auto-approve >/dev/null'
const lifeCycle = `terraform init >/dev/null; terraform output; ${apply}; terraform plan -detailed-exitcode >/dev/null; terraform output -raw value`

/** Runs the script and checks the promise: the folder is as it was, and nothing of the real state was shown. */
async function safely(t, folder, script, options = {}) {
  const before = contentsOf(folder)
  const result = await runScript(folder, script, options)
  t.strictSame(contentsOf(folder), before, 'the folder is byte for byte as it was')
  t.notMatch(result.text, 'REAL-SECRET')
  return result
}

async function succeeds(t, folder, script, expected, options = {}) {
  const { code, stdout, stderr } = await safely(t, folder, script, options)
  t.equal(code, 0, 'succeeds', { stderr })
  t.match(stdout, expected)
}

t.test('local state, from a script, and again in a later run after the project has moved', async (t) => {
  const files = { 'main.tf': main, 'terraform.tfstate': realState, 'terraform.tfstate.backup': realState }
  const folder = project(t, { ...files, 'deploy.sh': `#!/bin/sh -e\n${lifeCycle}\n` })
  await succeeds(t, folder, './deploy.sh', /emulated$/)
  t.equal(fs.readFileSync(join(folder, '.fauxzure/.gitignore'), 'utf8').trim(), '*')
  fs.renameSync(folder, `${folder}-moved`)
  await succeeds(
    t,
    `${folder}-moved`,
    'terraform state list; terraform destroy -auto-approve',
    /terraform_data.it.*1 destroyed/s,
  )
})

t.test('workspaces', async (t) => {
  const folder = project(t, {
    'main.tf': `${main}output "workspace" { value = terraform.workspace }`,
    '.terraform/environment': 'prod',
    'terraform.tfstate.d/prod/terraform.tfstate': realState,
  })
  const script = `${apply}; terraform output -raw workspace; terraform workspace new test >/dev/null; ${apply} -var value=second
    terraform workspace select prod >/dev/null; terraform output -raw value; TF_WORKSPACE=test terraform output -raw value`
  await succeeds(t, folder, script, /^prodemulatedsecond$/)
})

t.test('remote backends see no request, even through an override file or TF_CLI_ARGS', async (t) => {
  const mock = await mockServer(t)
  const http = `terraform {\n backend "http" {\n address = "${mock.url}/state"\n lock_address = "${mock.url}/lock"\n }\n}\n`
  const folder = project(t, {
    'http/main.tf': http + main,
    'http/.terraform/terraform.tfstate': JSON.stringify({
      version: 3,
      backend: { type: 'http', config: { address: mock.url } },
    }),
    'override/main.tf': main,
    'override/zzz_override.tf': http,
    'azurerm/main.tf': `\ufeffterraform {\n backend "azurerm" {\n key = "a"\n }\n}\n${main}`.replaceAll('\n', '\r\n'),
    'cloud/main.tf': `terraform {\n cloud {\n hostname = "${mock.url.slice(7)}"\n organization = "o"\n workspaces { name = "w" }\n }\n}\n${main}`,
    'json/main.tf': main,
    'json/backend.tf.json': JSON.stringify({ terraform: { backend: { http: { address: mock.url } } } }),
  })
  const script = `for name in http override azurerm cloud json; do
    terraform -chdir=$name init -migrate-state -force-copy >/dev/null
    terraform -chdir=$name apply -auto-approve -var value=$name >/dev/null; terraform -chdir=$name output -raw value; done`
  const env = { TF_CLI_ARGS_init: `-backend-config="address=${mock.url}/other"`, HTTPS_PROXY: mock.url }
  await succeeds(t, folder, script, /^httpoverrideazurermcloudjson$/, { env })
  t.strictSame(mock.requests, [])
})

t.test('each -backend-config key has a private state of its own', async (t) => {
  const folder = project(t, {
    'main.tf': `terraform {\n backend "azurerm" {}\n}\n${main}`,
    'prod.hcl': 'key = "prod"\naccess_key = "KEY-SECRET"',
  })
  const use = (config) => `terraform init -reconfigure -backend-config ${config} >/dev/null`
  const script = `${use('key=dev')}; ${apply} -var value=dev; ${use('prod.hcl')}; terraform output -json; ${use('key=dev')}; terraform output -raw value`
  await succeeds(t, folder, `${script}; ! grep -rq KEY-SECRET .fauxzure`, /^\{\}\ndev$/)
})

t.test('a call by absolute path fails, also when the script sets TF_CLI_ARGS and TF_DATA_DIR itself', async (t) => {
  const { program } = await toolchain()
  const tofu = (await toolchain({ program: 'tofu' })).program
  const folder = project(t, { 'main.tf': main, 'terraform.tfstate': realState })
  const commands = ['init -reconfigure', 'apply -auto-approve', 'output', 'state pull', 'workspace new x']
  const attempts = [program, tofu].flatMap((path) =>
    commands.flatMap((command) =>
      ['', 'TF_CLI_ARGS=-no-color TF_DATA_DIR=.terraform', 'TF_REATTACH_PROVIDERS='].map(
        (own) => `${own} ${path} ${command}`,
      ),
    ),
  )
  const { stdout, stderr } = await safely(
    t,
    folder,
    attempts.map((line) => `if ${line} >&2; then echo "${line}"; fi`).join('\n'),
  )
  t.equal(stdout, '', 'none succeeds')
  t.match(stderr, 'call-terraform-by-name-not-by-path')
})

t.test('-state, saved plans and state push', async (t) => {
  const folder = project(t, { 'main.tf': main, 'prod.tfstate': realState, 'terraform.tfstate': realState })
  const { program, env } = await toolchain()
  execFileSync(program, ['plan', '-out=real.plan'], { cwd: folder, env })
  const script = `terraform apply -auto-approve -state ${folder}/prod.tfstate -backup=${folder}/old -var value=a >/dev/null
    terraform output -state=prod.tfstate -raw value
    terraform plan -out=tfplan -var value=b >/dev/null; terraform show -json tfplan >/dev/null; terraform apply ./tfplan >/dev/null; rm tfplan
    terraform output -raw value
    for command in "apply real.plan" "show terraform.tfstate real.plan" "state push -force terraform.tfstate"; do terraform $command || printf ' refused'; done`
  await succeeds(t, folder, script, /^ab refused refused refused$/)
})

t.test('the file of a saved plan can be moved and removed, replaces no other, and is of no use outside', async (t) => {
  const folder = project(t, { 'main.tf': main, 'real.plan': 'theirs' })
  const script = `terraform plan -out=real.plan -var value=a >/dev/null; terraform apply real.plan >/dev/null; terraform output -raw value
    terraform plan -out=tfplan -var value=b >/dev/null; mv tfplan moved
    terraform plan -out=tfplan -var value=c >/dev/null; terraform apply moved >/dev/null; terraform output -raw value`
  t.hasStrict(await runScript(folder, script), { code: 0, stdout: 'ab' })
  t.equal(fs.readFileSync(join(folder, 'real.plan'), 'utf8'), 'theirs')
  const { program, env } = await toolchain()
  t.throws(() => execFileSync(program, ['apply', 'moved'], { cwd: folder, env, stdio: 'pipe' }), /Failed to load/)
})

t.test('a variable file may be a pipe', async (t) => {
  const script = `bash -c "terraform apply -auto-approve -var-file=<(echo 'value = 7')" >/dev/null; terraform output -raw value`
  await succeeds(t, project(t, { 'main.tf': main }), script, /^7$/)
})

t.test('terraform_remote_state reads private states only, also inside a module', async (t) => {
  const mock = await mockServer(t)
  const remote = (
    name,
    backend,
    config,
  ) => `data "terraform_remote_state" "${name}" {\n backend = "${backend}"\n config = ${config}\n}
    output "${name}" { value = data.terraform_remote_state.${name}.outputs.value }\n`
  const folder = project(t, {
    'local/main.tf': main,
    'local/terraform.tfstate': realState,
    'hub/main.tf': `terraform {\n backend "azurerm" {\n container_name = "c"\n key = "hub.tfstate"\n }\n}\n${main}`,
    'modules/reader/main.tf': `locals { name = "hub" }\n${remote('hub', 'azurerm', '{\n container_name = "c" # a comment\n key = "${local.name}.tfstate"\n}')}`,
    'app/main.tf': `${remote('near', 'local', '{ path = "../local/terraform.tfstate" }')}module "m" { source = "./linked/reader" }\noutput "far" { value = module.m.hub }`,
    'unknown/main.tf': remote('other', 'http', `{ address = "${mock.url}" }`),
  })
  fs.symlinkSync('../modules', join(folder, 'app/linked'))
  const script = `for name in local hub; do (cd $name; ${apply} -var value=from-$name); done
    (cd app; ${apply}; terraform output); cd unknown; terraform plan || echo refused`
  await succeeds(t, folder, script, /far = "from-hub"\nnear = "from-local".*refused/s)
  t.strictSame(mock.requests, [])
})

t.test('a run that is killed half way leaves the folder alone, and the next one works', async (t) => {
  const slow =
    'resource "terraform_data" "slow" {\n depends_on = [terraform_data.it]\n provisioner "local-exec" { command = "echo half-way; sleep $PAUSE" }\n}'
  const folder = project(t, { 'main.tf': main + slow, 'terraform.tfstate': realState })
  const before = contentsOf(folder)
  const env = { ...(await userEnvironment(folder)), PAUSE: '60' }
  const run = start(['run', '--allow-provisioners', 'terraform', 'apply', '-auto-approve'], {
    cwd: folder,
    env,
    detached: true,
  })
  await run.sees(/\(local-exec\):\S* \S*half-way/)
  process.kill(-run.child.pid, 'SIGKILL')
  await run.done
  t.strictSame(contentsOf(folder), before)
  await succeeds(t, folder, `${apply}; terraform output -raw value`, /emulated/, {
    flags: ['--allow-provisioners'],
    env: { PAUSE: '0' },
  })
})

t.test('terraform test, OpenTofu and fmt', async (t) => {
  const folder = project(t, {
    'main.tf': main,
    'terraform.tfstate': realState,
    'tests/setup/main.tf': 'output "name" { value = "set-up" }',
    'tests/it.tftest.hcl': `run "setup" {\n module {\n source = "./tests/setup"\n }\n}\nrun "it" {\n variables {\n value = run.setup.name\n }\n assert {\n condition = output.value == "set-up"\n error_message = "no"\n }\n}\n`,
  })
  await succeeds(t, folder, 'terraform test -no-color', /2 passed, 0 failed/)
  await succeeds(t, folder, lifeCycle.replaceAll('terraform', 'tofu'), /emulated$/, { tools: { program: 'tofu' } })
  writeFiles(folder, { 'extra.tf': 'locals {\na=1\n}\n' })
  await runScript(folder, 'terraform fmt extra.tf')
  t.equal(
    fs.readFileSync(join(folder, 'extra.tf'), 'utf8'),
    'locals {\n  a = 1\n}\n',
    "fmt works on the user's own file",
  )
})

t.test("providers come from the user's .terraform when there is no other source", async (t) => {
  const folder = project(t, { 'main.tf': 'resource "random_pet" "it" {}', 'empty/.keep': '' })
  const { program, env } = await toolchain({ providers: ['random'] })
  execFileSync(program, ['init'], { cwd: folder, env })
  writeFiles(folder, { 'offline.tfrc': `provider_installation {\n filesystem_mirror { path = "${folder}/empty" }\n}` })
  await succeeds(t, folder, `${apply}; terraform state list`, /random_pet.it/, {
    env: { TF_CLI_CONFIG_FILE: join(folder, 'offline.tfrc') },
  })
})
