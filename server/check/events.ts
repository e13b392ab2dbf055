// Terraform's machine-readable output (`-json`), as far as `check` reads it.
import { UserError } from '../common/user-error.ts'

export interface Diagnostic {
  severity: 'error' | 'warning'
  summary: string
  detail?: string
  address?: string | undefined
  range?: { filename: string; start: { line: number } }
}

export interface TerraformEvent {
  type: string
  diagnostic?: Diagnostic
  hook?: { resource: { addr: string }; action?: string; elapsed_seconds?: number }
  change?: { resource: { addr: string }; action: string }
}

export function parseEvent(line: string): TerraformEvent | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as TerraformEvent) : undefined
  } catch {
    // A command that was cut short may end in the middle of a line.
    return undefined
  }
}

export function errorsIn(events: readonly TerraformEvent[]): Diagnostic[] {
  return events.flatMap(({ diagnostic }) => {
    if (diagnostic?.severity !== 'error') return []
    // Terraform's complaints about a provider's result give the address in their text alone.
    const inText = diagnostic.detail?.match(
      /^When (?:applying changes to|expanding the plan for) (.+?)(?:, provider| to include)/,
    )?.[1]
    return [{ ...diagnostic, address: diagnostic.address ?? inText }]
  })
}

/** The addresses of the resources that Terraform has begun to change or read, and has not finished with. */
export function inProgress(events: readonly TerraformEvent[]): string[] {
  const addresses = new Set<string>()
  for (const { type, hook } of events) {
    if (hook && type === 'apply_start') addresses.add(hook.resource.addr)
    if (hook && /^apply_(complete|errored)/.test(type)) addresses.delete(hook.resource.addr)
  }
  return [...addresses]
}

/** How many resources the plan would create, change or destroy. */
export function plannedCount(events: readonly TerraformEvent[]): number {
  const acts = ({ type, change }: TerraformEvent): boolean =>
    type === 'planned_change' && ['create', 'update', 'replace', 'delete'].includes(change?.action ?? '')
  return events.filter(acts).length
}

/** Throws unless a command that succeeded has left what a verdict rests on. Silence must not pass for "no changes". */
export function requireSummary(command: string, events: readonly TerraformEvent[], hasState: boolean): void {
  if (!events.some(({ type }) => type === 'change_summary'))
    throw new UserError(`The ${command} succeeded, but its output is in a form that Fauxzure cannot read.`)
  if (!hasState && plannedCount(events) > 0) throw new UserError(`The ${command} succeeded, but it left no state.`)
}

/** The error on one line, without the resource's ID, which the address says better, or its body, which may hold secrets. */
export function textOf({ summary, detail = '' }: Diagnostic): string {
  const text =
    detail === '' || summary.includes(detail) ? summary : detail.includes(summary) ? detail : `${summary}: ${detail}`
  return text
    .replace(/ ?\(Subscription: "[^)]*\)/g, '')
    .replace(/ with response: \{"id".*/s, '')
    .replace(/\s+/g, ' ')
    .trim()
}

export function initFailure(folder: string, stderr: string): UserError {
  const fromAzure = /Failed to download module/.test(stderr) && /azure\.com|windows\.net/.test(stderr)
  const advice =
    '\nNothing is fetched from Azure hosts under Fauxzure. Run "terraform get" first: its modules are reused.'
  return new UserError(`init failed in ${folder}:\n${stderr.trim()}${fromAzure ? advice : ''}`)
}
