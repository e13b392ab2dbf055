import { escapeXml } from '../../common/xml.ts'
import { printable } from '../../system/messages.ts'
import { type Finding, isObstacle, type Report } from '../report.ts'
import { bodyOf, headingOf, listTitles, placeOf } from './common.ts'

interface TestCase {
  name: string
  seconds: number
  findings: Finding[]
  skipped?: string | undefined
  reproduce?: string
}

/** Escaped, and without the characters that XML cannot hold. */
function xmlText(text: string): string {
  return escapeXml(printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd'))
}

function element(name: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${xmlText(String(value))}"`,
  )
  return `<${name}${pairs.join('')}${content ? `>${content}</${name}>` : '/>'}`
}

const onLines = (elements: string[]): string => `\n${elements.join('\n')}\n`

function totals(cases: TestCase[]): Record<string, number> {
  const errors = cases.filter(({ findings }) => findings.some(isObstacle)).length
  const failures = cases.filter(({ findings }) => findings.length > 0).length - errors
  return { tests: cases.length, failures, errors, skipped: cases.filter(({ skipped }) => skipped).length }
}

function testCase(suite: string, { name, seconds, findings, skipped, reproduce }: TestCase): string {
  const [first] = findings
  const lines = findings.flatMap((finding) => [`${headingOf(finding)} ${placeOf(finding)}`, ...bodyOf(finding), ''])
  const text = xmlText([...lines, ...(reproduce ? [`Reproduce: ${reproduce}`] : [])].join('\n').trim())
  const problem =
    first &&
    element(
      findings.some(isObstacle) ? 'error' : 'failure',
      { type: first.kind, message: `${headingOf(first)}. ${first.cause}` },
      text,
    )
  const content = problem ?? (skipped && element('skipped', { message: skipped }))
  return element('testcase', { classname: suite, name, time: seconds, file: first?.file, line: first?.line }, content)
}

/** A test case for each phase and for each row of a sweep. */
export function junitReport(report: Report): string {
  const names = new Set([...report.phases.map(({ name }) => name), ...report.findings.map(({ phase }) => phase)])
  const phases = [...names].map((name): TestCase => {
    const { seconds = 0, status, note } = report.phases.find((phase) => phase.name === name) ?? {}
    return {
      name,
      seconds,
      findings: report.findings.filter(({ phase }) => phase === name),
      skipped: status === 'skipped' ? note : undefined,
    }
  })
  const rows = (report.sweep ?? []).map(
    (row): TestCase => ({
      ...row,
      name: row.scenario,
      skipped: row.outcome === 'did not fire' ? row.outcome : undefined,
    }),
  )
  const notes = [
    ...(report.changes ?? []).map(({ address, resourceId, text }) => `${address ?? resourceId}: ${text}`),
    ...report.storedOnly.map((type) => `${listTitles.storedOnly}: ${type}`),
    ...report.assumed.map((what) => `${listTitles.assumed}: ${what}`),
    ...report.retiring.map((what) => `${listTitles.retiring}: ${what}`),
  ]
  const suite = (name: string, cases: TestCase[], output: string[]): string =>
    element(
      'testsuite',
      { name, ...totals(cases) },
      onLines([...cases.map((each) => testCase(name, each)), element('system-out', {}, xmlText(output.join('\n')))]),
    )
  const suites = [
    suite(`check ${report.folder}`, phases, notes),
    ...(rows.length > 0 ? [suite(`sweep ${report.folder}`, rows, [])] : []),
  ]
  const root = element(
    'testsuites',
    { name: 'fauxzure', ...totals([...phases, ...rows]), time: report.seconds },
    onLines(suites),
  )
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}`
}
