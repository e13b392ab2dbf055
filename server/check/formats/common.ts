import { type ChangeItem, type Finding, findingTitles, type Report, type SweepRow } from '../report.ts'
import { count } from '../words.ts'

export const listTitles = {
  storedOnly: 'Only stored, so Azure may treat them otherwise',
  assumed: 'Assumed to exist',
  retiring: 'Azure will refuse to create these within a year',
} as const

export function placeOf({ file, line }: Finding): string {
  return [file, line].filter(Boolean).join(':')
}

export function headingOf(finding: Finding): string {
  return [findingTitles[finding.kind], finding.address].filter(Boolean).join(': ')
}

/** The cause, the details and the way out, one to a line. */
export function bodyOf({ cause, details, wayOut }: Finding): string[] {
  return [cause, ...details, ...(wayOut ? [`Way out: ${wayOut}`] : [])]
}

export function failingRows({ sweep = [] }: Report): SweepRow[] {
  return sweep.filter(({ findings }) => findings.length > 0)
}

export function verdictLine(report: Report): string {
  if (report.verdict === 'clean') return 'Clean: no findings.'
  if (report.verdict === 'could-not-run') return 'No verdict: the check could not run to its end.'
  const failing = failingRows(report).length
  const parts = [
    report.findings.length > 0 && count(report.findings.length, 'finding'),
    failing > 0 && `fails under ${count(failing, 'scenario')}`,
  ]
  return `Not clean: ${parts.filter(Boolean).join('; ')}.`
}

/** The changes by resource, with the destructive ones first. */
export function changesByResource(changes: readonly ChangeItem[]): Map<string, ChangeItem[]> {
  const groups = new Map<string, ChangeItem[]>()
  for (const change of changes.toSorted((a, b) => Number(b.destructive) - Number(a.destructive))) {
    const name = change.address ?? change.resourceId
    const group = groups.get(name) ?? []
    groups.set(name, group)
    group.push(change)
  }
  return groups
}
