import { printable } from '../../system/messages.ts'
import { type Finding, findingTitles, type Report } from '../report.ts'
import { bodyOf, changesByResource, failingRows, listTitles, placeOf, verdictLine } from './common.ts'

// All text from a configuration goes inside code, where it can neither format, link, nor mention anyone.

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least))
}

function code(text: string): string {
  const line = printable(text).replace(/\s+/g, ' ')
  const padding = line.includes('`') ? ' ' : ''
  return `${fenceFor(line, 1)}${padding}${line}${padding}${fenceFor(line, 1)}`
}

function block(lines: string[], language = 'text'): string {
  const text = printable(lines.join('\n'))
  return `${fenceFor(text, 3)}${language}\n${text}\n${fenceFor(text, 3)}`
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [header, header.map(() => '---'), ...rows].map(line).join('\n')
}

function finding(each: Finding): string[] {
  const where = [each.address, placeOf(each)].flatMap((text) => (text ? [code(text)] : []))
  return [[`**${findingTitles[each.kind]}** (${each.phase})`, ...where].join(' '), block(bodyOf(each))]
}

export function markdownReport(report: Report): string {
  const section = (title: string, parts: string[]): string[] => (parts.some(Boolean) ? [`### ${title}`, ...parts] : [])
  const list = (items: string[]): string => items.map((item) => `- ${code(item)}`).join('\n')
  const changes = [...changesByResource(report.changes ?? [])].flatMap(([name, items]) => [
    `- ${code(name)}`,
    ...items.map(
      ({ text, action, destructive }) => `  - ${destructive ? `**${action.toUpperCase()}:** ` : ''}${code(text)}`,
    ),
  ])
  const sweep = report.sweep?.map(({ scenario, outcome }) => [
    code(scenario),
    outcome === 'fails' ? '**fails**' : outcome,
  ])
  const phases = report.phases.map(({ name, status, note = '' }) => [
    name,
    status === 'failed' ? '**failed**' : status,
    note,
  ])
  return [
    `## Fauxzure check of ${code(report.folder)}`,
    `**${verdictLine(report)}**`,
    phases.length > 0 && table(['Phase', 'Result', 'Note'], phases),
    ...section('Changes in Azure', report.changes ? [changes.join('\n') || 'None.'] : []),
    ...section('Findings', report.findings.flatMap(finding)),
    ...section('Sweep', [sweep ? table(['Scenario', 'Result'], sweep) : (report.sweepSkipped ?? '')]),
    ...failingRows(report).flatMap((row) => [
      `#### Under ${code(row.scenario)}`,
      ...row.findings.flatMap(finding),
      block([row.reproduce], 'sh'),
    ]),
    ...section(listTitles.storedOnly, [list(report.storedOnly)]),
    ...section(listTitles.assumed, [list(report.assumed)]),
    ...section(listTitles.retiring, [list(report.retiring)]),
  ]
    .filter(Boolean)
    .join('\n\n')
}
