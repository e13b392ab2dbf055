import { parseXml } from '@rgrove/parse-xml'
import * as fc from 'fast-check'
import t from 'tap'
import { builtInScenarios } from '../../scenarios/index.ts'
import { junitReport } from '../../server/check/formats/junit.ts'
import { markdownReport } from '../../server/check/formats/markdown.ts'
import { terminalReport } from '../../server/check/formats/terminal.ts'
import { verdictOf } from '../../server/check/report.ts'
import { Secrets } from '../../server/check/secrets.ts'
import { scenarioOption } from '../../server/check/sweep.ts'
import { explainWait, isDeadlocked } from '../../server/check/waiting.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'
import { parseScenarioOption } from '../../server/scenario-engine/settings.ts'
import { attributeChanges } from '../../server/terraform/plan.ts'
import { sensitiveInState } from '../../server/terraform/sensitive.ts'

function reportWith(text, kind = 'refusal') {
  const findings = [
    {
      kind,
      phase: 'apply',
      address: text,
      file: text,
      line: 3,
      cause: text,
      details: [text],
      wayOut: text,
      scenarios: [],
    },
  ]
  return {
    ...verdictOf(findings),
    folder: text,
    seconds: 1,
    phases: [
      { name: 'apply', status: 'failed', seconds: 1 },
      { name: 'plan', status: 'skipped', seconds: 0, note: 'the apply failed' },
    ],
    findings,
    storedOnly: [text],
    assumed: [text],
    retiring: [text],
    changes: [{ action: 'deleted', resourceId: text, text: `${text} deleted`, destructive: true }],
    sweep: [{ scenario: 'a', outcome: 'fails', findings, reproduce: text, seconds: 1 }],
  }
}

t.test('JUnit is well formed for any text, and counts a gap as an error', async (t) => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(']]><a>', '\ud800', '\0"&'))
  await t.resolves(
    fc.assert(
      fc.property(text, (each) => parseXml(junitReport(reportWith(each))).root.name === 'testsuites'),
      { seed: 1 },
    ),
  )
  t.hasStrict(parseXml(junitReport(reportWith('x'))).root.attributes, {
    tests: '3',
    failures: '2',
    errors: '0',
    skipped: '1',
  })
  t.hasStrict(parseXml(junitReport(reportWith('x', 'not-implemented'))).root.attributes, { failures: '0', errors: '2' })
  t.equal(reportWith('x', 'not-implemented').exitCode, 2)
})

t.test("a configuration's text stays inside code in Markdown", async (t) => {
  const markdown = markdownReport(reportWith('``` <img src=x>\n```\n@team `'))
  t.notMatch(markdown.replace(/^````\w+\n[\s\S]*?\n````$/gm, '').replace(/```` .*? ````/g, ''), /<img|@team/)
})

t.test('the terminal has colour only when it is wanted, and never from the text', async (t) => {
  const report = reportWith('\x1b[2Jtext')
  Object.assign(process.env, { FORCE_COLOR: '1', NO_COLOR: '' })
  t.match(terminalReport(report), '\x1b[31m')
  t.notMatch(terminalReport(report), '\x1b[2J')
  process.env.NO_COLOR = '1'
  t.notMatch(terminalReport(report), '\x1b')
})

t.test('what the state marks as sensitive is masked wherever it is repeated', async (t) => {
  const secrets = new Secrets()
  const path = [
    { type: 'get_attr', value: 'keys' },
    { type: 'index', value: { value: 0, type: 'number' } },
  ]
  const state = {
    outputs: {},
    resources: [{ instances: [{ attributes: { keys: ['Hunter"2', 'public'] }, sensitive_attributes: [path] }] }],
  }
  secrets.add(sensitiveInState(state))
  t.strictSame(secrets.mask({ cause: 'Hunter"2, "Hunter\\"2", public, ?sig=abc' }), {
    cause: '***, "***", public, ?sig=***',
  })
})

t.test('a planned change is told by name, with sensitive values hidden', async (t) => {
  const change = {
    before: {
      rule: [
        { name: 'a', port: 1 },
        { name: 'b', port: 2 },
      ],
      list: [{ name: 'x' }, { name: 'y' }],
      key: 'old',
      note: '',
      id: '1',
    },
    after: {
      rule: [
        { name: 'b', port: 3 },
        { name: 'a', port: 1 },
      ],
      list: [{ name: 'y' }, { name: 'x' }],
      key: 'new',
      note: null,
    },
    after_unknown: { id: true },
    before_sensitive: { key: true },
  }
  t.strictSame(attributeChanges({ change }), [
    { path: 'rule[b].port', before: 2, after: 3 },
    { path: 'list (order)', before: ['x', 'y'], after: ['y', 'x'] },
    { path: 'key', before: '(sensitive value)', after: '(sensitive value)' },
  ])
})

t.test('a wait is put down to the provider, a scenario or a retried refusal', async (t) => {
  const engine = createEngine()
  const logged = (secondsAgo, fields) => {
    const time = new Date(engine.clock.now() - secondsAgo * 1000).toISOString()
    return { method: 'PUT', url: '/a', status: 200, durationMs: 1, scenarios: [], time, ...fields }
  }
  const refused = logged(1, { url: '/b', status: 409, rule: 'some-rule', error: { code: 'InUse' } })
  const slowed = logged(9, { scenarios: ['slow-ase'] })
  t.match(explainWait(engine, [slowed], 10), { reason: "provider's own", hopeless: false })
  t.match(explainWait(engine, [slowed, logged(1, { method: 'GET', durationMs: 1000 })], 10), {
    reason: 'scenario slow-ase',
  })
  t.match(explainWait(engine, [logged(30), refused, refused], 200), { reason: 'retries after InUse', hopeless: false })
  t.match(explainWait(engine, [logged(130), refused, refused], 200), { hopeless: true })
  t.match(explainWait(engine, [refused, refused, logged(130, { url: '/b' })], 200), { hopeless: false })

  const inVain = [logged(5), ...Array(30).fill(refused)]
  t.equal(isDeadlocked(engine, inVain, 1), true)
  t.equal(isDeadlocked(engine, inVain, 2), false, 'another resource may yet lift the refusal')
  t.equal(isDeadlocked(engine, [...inVain, logged(3), refused], 1), false, 'something has changed since')
  engine.scenarios.enable('lock-lingers-after-delete')
  t.equal(isDeadlocked(engine, inVain, 1), false, 'time may lift it')
})

t.test('the command that reproduces a row of a sweep gives the same settings', async (t) => {
  const asText = (settings) =>
    JSON.parse(JSON.stringify({ params: {}, ...settings }), (_, value) =>
      typeof value === 'object' ? value : String(value),
    )
  const declared = builtInScenarios.flatMap(({ name, sweep = [] }) =>
    sweep.map((settings) => ({ name, settings: asText(settings) })),
  )
  t.ok(declared.length > 0)
  t.strictSame(
    declared.map(({ name, settings }) => parseScenarioOption(scenarioOption(name, settings))),
    declared,
  )
})
