// biome-ignore-all lint/suspicious/noTemplateCurlyInString: HCL has interpolations of its own
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import { dial, send } from '../edge/support.ts'
import { check, project } from '../support/command.ts'
import { terraform } from '../support/terraform.ts'

const sourceOf = (name) => fs.readFileSync(packagePath(`test/stacks/${name}/main.tf`), 'utf8')
const [REAL, WRONG] = ['https://crates.orchard.example', 'http://build-box.invalid:9000']
const COUNT = 'https://apim-orchard.azure-api.net/crates/count'
const importCase = sourceOf('apim-import-outage')

/** Calls the URLs all through `work`. Gives what each answered, with repeats left out. */
async function underTraffic({ emulator }, urls, work) {
  const port = Number(new URL(emulator.url).port)
  const seen = urls.map(() => [])
  async function callAll() {
    for (const [index, url] of urls.entries()) {
      const { status, json } = await send(dial(port), { path: url, host: new URL(url).host })
      const outcome = json?.backend ?? status
      if (seen[index].at(-1) !== outcome) seen[index].push(outcome)
    }
  }
  const done = work().then(() => true)
  while (!(await Promise.race([done, sleep(50)]))) await callAll()
  await callAll()
  return seen
}

async function secondImport(t, provider) {
  const unreachable = importCase
    .slice(importCase.indexOf('resource "azurerm_api_management_api"'))
    .replace(/"crates"/gi, '"boxes"')
    .replace(WRONG, 'http://0.0.0.0:8080')
  const files = { 'main.tf': importCase, 'boxes.tf': unreachable }
  const stack = await terraform(t, files, { provider })
  await stack.apply()
  stack.emulator.engine.scenarios.enable('apim-import-outage')
  const urls = [COUNT, COUNT.replace('crates', 'boxes')]
  const seen = await underTraffic(stack, urls, () => stack.apply({ spec_release: '2' }))
  await stack.expectEmptyPlan({ spec_release: '2' })
  return { seen, outages: stack.emulator.outages().sort((first, second) => second.route.localeCompare(first.route)) }
}

function checkImport(t, version, flags) {
  const old = importCase.replace('3.62.1', version)
  const output = 'output "url" { value = "${azurerm_api_management.main.gateway_url}/crates/count" }\n'
  const folder = project(t, { 'old/main.tf': old, 'new/main.tf': old.replace('"1"\n}', '"2"\n}') + output })
  return check(folder, ['new', '--from', 'old', '--no-destroy', ...flags], { azurerm: version })
}

t.jobs = 2

t.test('on 3.62.1 an import takes the API down for 30 seconds', async (t) => {
  const { seen, outages } = await secondImport(t, '3.62.1')
  t.same(seen, Array(2).fill(['crates.orchard.example', 500, 'crates.orchard.example']))
  t.match(outages, [
    { before: REAL, during: WRONG, cause: { id: /apis\/crates$/ } },
    { before: REAL, during: 'http://0.0.0.0:8080' },
  ])
  t.same(
    outages.map(({ start, end }) => Date.parse(end) - Date.parse(start) >= 29_000),
    [true, true],
  )
})

t.test('on 4.74.0 it does not', async (t) => {
  const { seen, outages } = await secondImport(t, '4.74.0')
  t.same([seen, outages], [Array(2).fill(['crates.orchard.example']), []])
})

t.test('check --from names the wrong URL on 3.62.1, and --exec reports a smoke test that fails', async (t) => {
  const report = await checkImport(t, '3.62.1', ['--exec', 'curl -sSf "$TF_OUTPUT_url/nothing"'])
  t.equal(report.code, 1)
  t.match(report.findings, [
    { kind: 'outage', phase: 'apply', address: 'azurerm_api_management_api.crates', cause: WRONG },
    { kind: 'exec', cause: 'code 22', details: [/404/, /no operation has this method and URL/] },
  ])
})

t.test('check --from is clean on 4.74.0, with a smoke test that calls the API', async (t) => {
  const smokeTest = 'curl -sSf "$(terraform -chdir=new output -raw url)" | grep crates.orchard.example'
  const report = await checkImport(t, '4.74.0', ['--scenario', 'apim-import-outage', '--exec', smokeTest])
  t.same([report.code, report.findings], [0, []])
  t.match(
    report.phases.find(({ name }) => name === 'exec'),
    { status: 'passed' },
  )
})

t.test('adding a site under steady traffic loses no request', async (t) => {
  // The pools of the case are empty, for which Azure answers 502.
  const source = sourceOf('appgw-order').replace(
    'name = backend_address_pool.key',
    '$&\n      fqdns = ["${backend_address_pool.key}.internal.example"]',
  )
  const stack = await terraform(t, { 'main.tf': source })
  await stack.apply()
  const urls = ['alder.ferry.example/', 'alder.ferry.example/birch/a', 'cedar.ferry.example/'].map(
    (url) => `http://${url}`,
  )
  const sites = { alder: 8081, beech: 8084, birch: 8082, cedar: 8083 }
  const seen = await underTraffic(stack, urls, () => stack.apply({ sites }))
  t.same(seen, [['alder.internal.example'], ['birch.internal.example'], ['cedar.internal.example']])
  t.equal(
    (await (await stack.emulator.fetch('http://beech.ferry.example/')).json()).url,
    'http://beech.internal.example:8084/',
  )
  await stack.destroy()
  t.same(stack.emulator.outages(), [])
})
