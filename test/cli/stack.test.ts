import fs from 'node:fs'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import { project, runScript } from '../support/command.ts'

const stack = fs.readFileSync(packagePath('test/stacks/stack/main.tf'), 'utf8')
const lifeCycle =
  'terraform init; terraform apply -auto-approve; terraform plan -detailed-exitcode; terraform destroy -auto-approve'

async function survives(t, tools, script = lifeCycle) {
  const folder = project(t, { 'main.tf': stack.replace('4.74.0', tools.azurerm ?? '4.74.0') })
  const { code, stdout, stderr } = await runScript(folder, script, { tools, env: { TF_CLI_ARGS: '-no-color' } })
  t.equal(code, 0, 'succeeds', { stderr })
  t.match(stdout, /8 added.*No changes.*8 destroyed/s)
  t.strictSame(fs.readdirSync(folder), ['.fauxzure', 'main.tf'])
}

t.jobs = 2
for (const azurerm of ['4.74.0', '3.62.1', '3.0.2', '2.46.0'])
  t.test(`azurerm ${azurerm}`, (t) => survives(t, { azurerm }))

t.test('OpenTofu', (t) => survives(t, { program: 'tofu' }, lifeCycle.replaceAll('terraform', 'tofu')))

// The proxy stays set, and Go sends nothing for localhost through it. The log shows which way the calls came.
t.test('through metadata_host', async (t) => {
  const viaProxy = `"${process.execPath}" -e 'fetch(process.env.FAUXZURE_URL + "/_fauxzure/requests").then((r) => r.text()).then((log) => process.exit(+(log.includes("https://management.azure.com/") || !log.includes("https://localhost:"))))'`
  await survives(t, {}, `export ARM_METADATA_HOSTNAME=localhost:\${FAUXZURE_URL##*:}; ${lifeCycle}; ${viaProxy}`)
})
