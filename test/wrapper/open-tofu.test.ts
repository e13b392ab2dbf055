import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { check, fauxzure, project, runScript, userEnvironment, writeFiles } from '../support/command.ts'

const tools = { program: 'tofu' }
const main = 'resource "terraform_data" "it" { input = "kept" }\noutput "value" { value = terraform_data.it.output }\n'
const using = (type, settings) =>
  `key_provider "${type}" "k" {\n ${settings}\n}\nmethod "aes_gcm" "m" { keys = key_provider.${type}.k }
  state {\n method = method.aes_gcm.m\n enforced = true\n}\nplan { method = method.aes_gcm.m }\n`
const passphrase = using('pbkdf2', 'passphrase = "a passphrase for this test"')
const encrypted = (settings) => `terraform {\n encryption {\n${settings}}\n}\n`

t.jobs = 2

t.test('check reads the state, however its encryption is asked for, and no key provider runs', async (t) => {
  const folder = project(t)
  const marker = join(folder, '../ran')
  const json = {
    key_provider: { pbkdf2: { k: { passphrase: 'a passphrase for this test' } } },
    method: { aes_gcm: { m: { keys: 'key_provider.pbkdf2.k' } } },
    state: { method: 'method.aes_gcm.m' },
  }
  const vault = 'vault_uri = "https://v.vault.azure.net"\n vault_key_name = "k"\n key_length = 32'
  writeFiles(folder, {
    'block/main.tf': `\ufeff${encrypted(passphrase)}${main}`.replaceAll('\n', '\r\n'),
    'external/main.tofu': encrypted(using('external', `command = ["touch", "${marker}"]`)) + main,
    'vault/main.tf': encrypted(using('azure_vault', vault)) + main,
    'json/main.tf': main,
    'json/keys.tf.json': JSON.stringify({ terraform: { encryption: json } }),
    'variable/main.tf': main,
  })
  const env = await userEnvironment(folder, tools)
  for (const name of fs.readdirSync(folder)) {
    const own = name === 'variable' ? { TF_ENCRYPTION: passphrase } : {}
    const { code, text } = await fauxzure(['check', '--tofu', name], { cwd: folder, env: { ...env, ...own } })
    t.match({ code, text }, { code: 0, text: '1 resource in state' }, name)
  }
  t.match(await runScript(folder, 'cd external; tofu apply -auto-approve', { tools }), { code: 0 })
  t.equal(fs.existsSync(marker), false)
})

t.test('a private state that version 0.1.0 left encrypted opens whole', async (t) => {
  const folder = project(t, {
    'main.tf': encrypted(passphrase) + main,
    '../outside/main.tf': encrypted(passphrase) + main,
  })
  const { program, env } = await toolchain(tools)
  const outside = join(folder, '../outside')
  for (const args of [['init'], ['apply', '-auto-approve']]) execFileSync(program, args, { cwd: outside, env })
  await runScript(folder, 'tofu init', { tools })
  const states = join(folder, '.fauxzure/terraform/states')
  fs.copyFileSync(join(outside, 'terraform.tfstate'), join(states, fs.readdirSync(states)[0], 'terraform.tfstate'))
  const { code, stdout } = await runScript(folder, 'tofu plan -detailed-exitcode >&2; tofu output -raw value', {
    tools,
  })
  t.strictSame([code, stdout], [0, 'kept'])
})

t.test('what check cannot read gives no verdict', async (t) => {
  const { program } = await toolchain()
  const afterwards = {
    'a state in another form': `; for f in .fauxzure/*.tfstate; do [ ! -f $f ] || echo '{"other": 1}' > $f; done`,
    'no state': '; rm -f .fauxzure/*.tfstate',
    'no output': ' >/dev/null',
  }
  for (const [name, rest] of Object.entries(afterwards)) {
    const cwd = project(t, { 'main.tf': main })
    fs.mkdirSync(join(cwd, 'bin'))
    fs.writeFileSync(join(cwd, 'bin/terraform'), `#!/bin/sh\n"${program}" "$@"${rest}\n`, { mode: 0o755 })
    const env = await userEnvironment(cwd)
    const { code, stdout } = await fauxzure(['check', '--json'], {
      cwd,
      env: { ...env, PATH: `${cwd}/bin:${env.PATH}` },
    })
    t.match([code, JSON.parse(stdout).findings], [2, [{ kind: 'cannot-run', cause: /cannot read|no state/ }]], name)
  }
})

t.test('.tofu files count only under OpenTofu, where they take the place of their twins', async (t) => {
  const foreign = 'provider "aws" {}'
  const folder = project(t, {
    'for-terraform/main.tf': main,
    'for-terraform/main.tofu': foreign,
    'for-tofu/main.tf': foreign,
    'for-tofu/main.tofu': main,
    'only/main.tofu': main,
  })
  t.match(await check(folder, ['for-terraform']), { code: 0 })
  t.match(await check(folder, ['for-tofu', '--tofu'], tools), { code: 0 })
  t.match(await check(folder, ['for-tofu']), { code: 2, findings: [{ cause: /hashicorp\/aws/ }] })
  t.match(await check(folder, ['only']), { code: 2, findings: [{ cause: /need --tofu/ }] })

  const { program } = await toolchain(tools)
  writeFiles(folder, { 'bin/.keep': '' })
  fs.symlinkSync(program, join(folder, 'bin/terraform'))
  const env = { PATH: `${folder}/bin:${dirname(process.execPath)}:/usr/bin:/bin` }
  const disguised = await runScript(folder, 'terraform -chdir=for-terraform plan', { env })
  t.match(disguised.stderr, 'hashicorp/aws', 'also where OpenTofu goes by the name of Terraform')
})
