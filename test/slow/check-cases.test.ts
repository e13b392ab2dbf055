// The verdict of `fauxzure check` on each configuration that reproduces a real report.
import fs from 'node:fs'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import { check, project } from '../support/command.ts'

const sourceOf = (name) => fs.readFileSync(packagePath(`test/stacks/${name}/main.tf`), 'utf8')
const toolsFor = (source) => ({ azurerm: source.match(/version += "=? ?([\d.]+)"/)[1] })
const checkCase = (t, name, args = []) =>
  check(project(t, { 'main.tf': sourceOf(name) }), args, toolsFor(sourceOf(name)))
const textOf = (findings) => findings.flatMap(({ kind, cause, details }) => [kind, cause, ...details]).join('\n')

t.setTimeout(3_600_000)

const refusals = [
  'apim-duplicate-api-path',
  'apim-policy-unknown-backend',
  'appgw-nsg-blocks-management-ports',
  'region-not-offered-for-type',
  'subnet-outside-vnet',
  'web-slot-limit',
  'web-subnet-not-delegated',
]
for (const name of refusals) {
  t.test(name, async (t) => {
    const report = await checkCase(t, name)
    t.match(report, { code: 1, findings: [{ kind: 'refusal', address: /^azurerm_/, line: Number, rule: String }] })
    t.match(textOf(report.findings), sourceOf(name).match(/^# expect: (.*)/)[1])
  })
}

const neverSettle = {
  'appgw-path-rule-drops-backend': 'backendAddressPool: sent',
  'appgw-basic-rule-drops-path-map': 'urlPathMap: sent',
}
for (const [name, field] of Object.entries(neverSettle)) {
  t.test(name, async (t) => {
    const report = await checkCase(t, name)
    t.match(report, { code: 1, findings: [{ kind: 'never-settles', scenarios: ['appgw-drops-unused-fields'] }] })
    t.match(textOf(report.findings), field)
  })
}

// Each is clean by default, and a sweep finds these without being told which scenario to try.
const foundBySweep = {
  'appgw-order': { 'appgw-reorder': 'pathRules (order)', 'id-casing-flip': 'ID was missing the' },
  'appgw-server-priority': { 'appgw-assigns-priority': 'priority: sent nothing' },
  'ase-slow-timeout': { 'slow-ase': /context deadline exceeded.*orphan/s },
  'asp-201-orphan': { 'plan-201-unknown': /unexpected status 201.*orphan/s },
  'cdn-frontdoor-casing': { 'id-casing-flip:segments=all': 'wants to replace it' },
  'frontdoor-casing-v2': { 'id-casing-flip': 'never-settles' },
  'frontdoor-casing-v3': { 'id-casing-flip:segments=all': 'never-settles' },
  'static-site-provider-lock': { 'static-site-provider-lock': 'Cannot change the Provider' },
  'static-web-app-control': { 'static-site-provider-lock': 'repository_url' },
}
for (const [name, expected] of Object.entries(foundBySweep)) {
  t.test(name, async (t) => {
    const report = await checkCase(t, name, ['--sweep'])
    t.strictSame([report.code, report.findings], [1, []])
    for (const [scenario, symptom] of Object.entries(expected)) {
      t.match(textOf(report.sweep.find((row) => row.scenario === scenario).findings), symptom, scenario)
    }
  })
}

t.test('apim-import-outage', async (t) => {
  t.strictSame((await checkCase(t, 'apim-import-outage')).findings, [])
})

t.test('a gateway with one more site has four changes', async (t) => {
  const old = sourceOf('appgw-order')
  const folder = project(t, {
    'old/main.tf': old,
    'new/main.tf': old.replace('cedar = 8083', 'cedar = 8083, beech = 8084'),
  })
  const report = await check(folder, ['new', '--from', 'old'], toolsFor(old))
  t.strictSame(
    report.changes.map(({ text }) => text),
    ['backend address pool', 'backend http settings', 'http listener', 'request routing rule'].map(
      (kind) => `${kind} beech added`,
    ),
  )
})
