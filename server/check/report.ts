export type PhaseName = 'init' | 'given' | 'from' | 'apply' | 'exec' | 'plan' | 'update' | 'destroy'

export interface Phase {
  name: PhaseName
  status: 'passed' | 'failed' | 'skipped'
  seconds: number
  note?: string | undefined
}

export const findingTitles = {
  refusal: 'Azure refuses this',
  'never-settles': 'The plan never settles',
  orphan: 'Exists in Azure but not in state',
  leftover: 'Left over after destroy',
  outage: 'Callers meet an outage',
  exec: 'The smoke test fails',
  error: 'Terraform fails',
  crash: 'The provider crashes',
  timeout: 'No end in time',
  'not-implemented': 'Fauxzure cannot judge this',
  'cannot-run': 'The check cannot run',
} as const

export interface Finding {
  kind: keyof typeof findingTitles
  phase: PhaseName
  address?: string | undefined
  file?: string | undefined
  line?: number | undefined
  resourceId?: string | undefined
  cause: string
  details: string[]
  wayOut?: string | undefined
  /** Azure's error code. */
  code?: string | undefined
  rule?: string | undefined
  scenarios: string[]
}

/** These say that the check has no verdict, and nothing about the configuration. */
export function isObstacle({ kind }: Finding): boolean {
  return kind === 'not-implemented' || kind === 'cannot-run'
}

/** One real change in Azure between the old configuration and the new. */
export interface ChangeItem {
  action: 'created' | 'added' | 'changed' | 'removed' | 'replaced' | 'deleted'
  resourceId: string
  address?: string | undefined
  /** Such as "http listener beech added". */
  text: string
  /** True when something that exists goes away, for good or for a while. */
  destructive: boolean
}

export interface SweepRow {
  /** As `--scenario` takes it. */
  scenario: string
  outcome: 'survives' | 'fails' | 'did not fire' | 'could not run'
  findings: Finding[]
  reproduce: string
  seconds: number
}

/** What `check` found. The JSON report is exactly this. */
export interface Report {
  verdict: 'clean' | 'findings' | 'could-not-run'
  exitCode: 0 | 1 | 2
  folder: string
  seconds: number
  phases: Phase[]
  findings: Finding[]
  /** Types that were stored and returned, with no model of how Azure treats them. */
  storedOnly: string[]
  /** What the configuration refers to outside the emulator, and was taken to exist. */
  assumed: string[]
  /** What Azure will stop creating within a year. It is no finding. */
  retiring: string[]
  changes?: ChangeItem[] | undefined
  sweep?: SweepRow[] | undefined
  /** Why a sweep that was asked for did not happen. */
  sweepSkipped?: string | undefined
}

export function verdictOf(
  findings: readonly Finding[],
  sweep: readonly SweepRow[] = [],
): Pick<Report, 'verdict' | 'exitCode'> {
  const all = [...findings, ...sweep.flatMap((row) => row.findings)]
  if (all.some(isObstacle)) return { verdict: 'could-not-run', exitCode: 2 }
  return all.length > 0 ? { verdict: 'findings', exitCode: 1 } : { verdict: 'clean', exitCode: 0 }
}
