// The programs that people put between Fauxzure and Terraform. Needs make, mise and the Azure CLI on PATH.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import which from 'which'
import { programs, toolchain } from '../../scripts/toolchain/toolchain.ts'
import {
  azureGroup,
  contentsOf,
  fauxzure,
  mockServer,
  project,
  userEnvironment,
  writeFiles,
} from '../support/command.ts'

t.test("a Makefile that exports a company's proxy and credentials still reaches the emulator alone", async (t) => {
  const proxy = await mockServer(t)
  const real = '11111111-1111-1111-1111-111111111111'
  const settings = {
    HTTPS_PROXY: proxy.url,
    https_proxy: proxy.url,
    SSL_CERT_FILE: '/dev/null',
    ARM_CLIENT_ID: real,
    ARM_TENANT_ID: real,
    ARM_SUBSCRIPTION_ID: real,
    ARM_CLIENT_SECRET: 'REAL',
    ARM_ACCESS_KEY: 'REAL',
    ARM_ENABLE_PREFLIGHT: 'true',
  }
  const cwd = project(t, {
    '.env': Object.entries(settings)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(''),
    'main.tf': `${azureGroup}resource "terraform_data" "env" {\n provisioner "local-exec" { command = "env" }\n}`,
    Makefile: `include .env\nexport\ndeploy:\n\tterraform plan -out=tfplan\n\tterraform apply -no-color tfplan\n\taz group show -n g\n\trm tfplan\n`,
  })
  const args = ['run', '--allow-provisioners', '--', 'make', 'deploy']
  const { code, text } = await fauxzure(args, { cwd, env: await userEnvironment(cwd) })
  t.strictSame([code, proxy.requests], [0, []], 'succeeds without that proxy', { text })
  t.notMatch(text, new RegExp(`REAL|${real}`))
  t.match(text, 'ARM_ENABLE_PREFLIGHT=true')
})

const main = 'variable "from" { default = "nowhere" }\noutput "from" { value = var.from }\n'
const { version } = programs.terraform
const pinned = `[tools]\nterraform = "${version}"\n[env]\nTF_VAR_from = "mise"\n[tasks.deploy]\nrun = "terraform apply -auto-approve"\n`

/** A user who has Terraform through mise's shims, and trusts the project's mise.toml, if it has one. */
async function withMise(t, files) {
  const cwd = project(t, files)
  const { program } = await toolchain()
  const home = join(cwd, '../home')
  const installed = join(home, `.local/share/mise/installs/terraform/${version}`)
  fs.mkdirSync(installed, { recursive: true })
  fs.symlinkSync(program, join(installed, 'terraform'))
  const path = [join(home, '.local/share/mise/shims'), dirname(which.sync('mise')), '/usr/bin', '/bin'].join(':')
  const base = Object.entries(await userEnvironment(cwd)).filter(([name]) => !/^(XDG_|CI$)/.test(name))
  const env = { ...Object.fromEntries(base), HOME: home, PATH: path, MISE_OFFLINE: '1' }
  for (const command of ['trust', 'reshim']) execFileSync('mise', [command], { cwd, env, stdio: 'pipe' })
  const run = (args, more = {}) => fauxzure(args, { cwd, env: { ...env, ...more }, timeout: 60_000 })
  return { cwd, run, withSystemTerraform: { PATH: `${path}:${dirname(program)}` } }
}

t.test('a trusted mise.toml chooses the version and the variables', async (t) => {
  const required = 'variable "from" {}\noutput "from" { value = var.from }'
  const { cwd, run } = await withMise(t, { 'main.tf': required, 'mise.toml': pinned })
  const before = contentsOf(cwd)
  for (const command of [
    'terraform apply -auto-approve',
    'mise exec -- terraform apply -auto-approve',
    'mise run deploy',
  ])
    t.match(await run(['run', '--', ...command.split(' ')]), { code: 0, text: /from = "mise"/ }, command)
  t.match(await run(['check']), { code: 0 })
  t.strictSame(contentsOf(cwd), before)

  writeFiles(cwd, { 'mise.toml': pinned.replace(version, '1.0.0') })
  t.match(await run(['run', 'terraform', 'plan']), { code: 1, stderr: 'Run "mise install"' })
})

t.test("with no version chosen, the next Terraform on PATH runs; and mise's system settings hold", async (t) => {
  const { cwd, run, withSystemTerraform } = await withMise(t, {
    'main.tf': main,
    '../system/conf.d/theirs.toml': '[env]\nTF_VAR_from = "system"',
  })
  const env = { ...withSystemTerraform, MISE_SYSTEM_CONFIG_DIR: join(cwd, '../system') }
  t.match(await run(['run', 'terraform', 'plan', '-no-color'], env), { code: 0, stdout: 'from = "system"' })
  t.match(await run(['check'], env), { code: 0 })
  t.match(await run(['run', 'terraform', 'plan']), { code: 1, stderr: 'terraform was not found' })
})

t.test('a shim that hands the call to the next Terraform on PATH, as asdf does for "system", ends', async (t) => {
  const cwd = project(t, { 'main.tf': main })
  const shims = join(cwd, '../shims')
  fs.mkdirSync(shims)
  const script = `#!/bin/sh\nexec "$(PATH=$(echo "$PATH" | sed 's|${shims}:||') command -v terraform)" "$@"\n`
  fs.writeFileSync(join(shims, 'terraform'), script, { mode: 0o755 })
  const env = await userEnvironment(cwd)
  const options = { cwd, env: { ...env, PATH: `${shims}:${env.PATH}` }, timeout: 60_000 }
  t.match(await fauxzure(['run', 'terraform', 'apply', '-auto-approve'], options), { code: 0, stdout: 'nowhere' })
})
