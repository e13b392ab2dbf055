import picocolors from 'picocolors'
import { printable } from '../../system/messages.ts'
import { table } from '../../system/table.ts'
import type { ChangeItem, Finding, Report } from '../report.ts'
import { bodyOf, changesByResource, failingRows, headingOf, listTitles, placeOf, verdictLine } from './common.ts'

function wantsColour({ NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (NO_COLOR) return false
  return FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb'
}

const signs: Partial<Record<ChangeItem['action'], string>> = { changed: '~', removed: '-' }

const indent = (lines: string[]): string[] => lines.map((line) => line.replace(/^/gm, '  '))

export function terminalReport(given: Report): string {
  const report = JSON.parse(JSON.stringify(given), (_, value) =>
    typeof value === 'string' ? printable(value) : value,
  ) as Report
  const { bold, dim, green, red, yellow } = picocolors.createColors(wantsColour(process.env))
  const paint = {
    passed: green,
    survives: green,
    clean: green,
    failed: red,
    fails: red,
    findings: red,
    skipped: dim,
    'did not fire': dim,
    'could not run': yellow,
    'could-not-run': yellow,
  }
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [bold(title), ...indent(lines)] : []
  const finding = (each: Finding): string[] =>
    section(
      `${red(headingOf(each))} ${dim(`(${[placeOf(each), each.phase].filter(Boolean).join(', ')})`)}`,
      bodyOf(each),
    )

  const changes = [...changesByResource(report.changes ?? [])].flatMap(([name, items]) => [
    name,
    ...indent(
      items.map(({ text, action, destructive }) =>
        destructive ? bold(red(`! ${text.replace(/\w+$/, action.toUpperCase())}`)) : `${signs[action] ?? '+'} ${text}`,
      ),
    ),
  ])
  const sweep = table(report.sweep?.map(({ scenario, outcome }) => [scenario, paint[outcome](outcome)]) ?? [])
  const paragraphs = [
    table(
      report.phases.map(({ name, status, seconds, note = '' }) => [
        name,
        paint[status](status),
        dim(`${seconds.toFixed(1).padStart(5)} s`),
        dim(note),
      ]),
    ),
    report.changes ? section('Changes in Azure', changes.length > 0 ? changes : ['None.']) : [],
    ...report.findings.map(finding),
    report.sweep ? section('Sweep', sweep.length > 0 ? sweep : ['No scenario can affect these types.']) : [],
    ...failingRows(report).map((row) =>
      section(`Under ${row.scenario}`, [...row.findings.flatMap(finding), `Reproduce: ${row.reproduce}`]),
    ),
    report.sweepSkipped ? [report.sweepSkipped] : [],
    section(listTitles.storedOnly, report.storedOnly),
    section(listTitles.assumed, report.assumed),
    section(listTitles.retiring, report.retiring),
    [`${bold(paint[report.verdict](verdictLine(report)))} ${dim(`(${report.seconds.toFixed(1)} s)`)}`],
  ]
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}
