import { globMatcher } from '../common/glob.ts'
import type { ScenarioSettings } from '../scenario-engine/scenario.ts'
import type { ScenarioStatus } from '../scenario-engine/scenarios.ts'
import type { LifeCycle } from './life-cycle.ts'
import { type Finding, isObstacle, type SweepRow } from './report.ts'
import { sideBySide } from './slots.ts'
import type { TrialOptions } from './trial.ts'
import { secondsSince } from './words.ts'

export interface SweepOptions {
  jobs: number
  deadlineSeconds: number
  /** The command line that reproduces a row. */
  reproduce(scenario: string): string
  live(trial: TrialOptions, destroy: boolean): Promise<LifeCycle>
}

/** Settings in the short form that `--scenario` takes. */
export function scenarioOption(name: string, { params, match, ...controls }: ScenarioSettings): string {
  const matches = Object.entries(match ?? {}).map(([field, value]) => [`match.${field}`, String(value)])
  const pairs = [...Object.entries({ ...params, ...controls }), ...matches].map(([key, value]) => `${key}=${value}`)
  return pairs.length > 0 ? `${name}:${pairs.join(',')}` : name
}

/** What a finding is about, without the scenarios that happened to fire near it. */
function gistOf({ kind, address, details }: Finding): string {
  return JSON.stringify([
    kind,
    address,
    details.filter((line) => !line.startsWith('Scenario ')).map((line) => line.split(':')[0]),
  ])
}

function outcomeOf(findings: Finding[], fired: boolean): SweepRow['outcome'] {
  if (findings.length > 0) return findings.some(isObstacle) ? 'could not run' : 'fails'
  return fired ? 'survives' : 'did not fire'
}

function usesAny(inUse: readonly string[], patterns: string | readonly string[]): boolean {
  return [patterns].flat().some((pattern) => inUse.some(globMatcher(pattern)))
}

/** Each scenario that can affect the types in use, with each of the settings that it declares for a sweep. */
function candidates(
  baseline: LifeCycle,
  inUse: readonly string[],
  excluded: readonly string[],
): { scenario: ScenarioStatus; option: string }[] {
  const scenarios = baseline.trial.engine.scenarios.list().filter(({ name }) => !excluded.includes(name))
  return scenarios.flatMap((scenario) =>
    (scenario.sweep ?? [{}])
      .filter(({ match }) => usesAny(inUse, match?.type ?? scenario.types))
      .map((settings) => ({ scenario, option: scenarioOption(scenario.name, settings) })),
  )
}

/** Repeats the life cycle under each scenario. A row fails on what the run without it did not already find. */
export async function sweep(
  baseline: LifeCycle,
  excluded: readonly string[],
  options: SweepOptions,
): Promise<SweepRow[]> {
  const { progress } = baseline.trial.context
  const chosen = baseline.trial.options.scenarios ?? []
  const isNew = (finding: Finding): boolean => !baseline.findings.some((known) => gistOf(known) === gistOf(finding))
  const inUse = [...new Set(baseline.trial.requests.flatMap(({ type }) => type ?? []))]
  const rows = candidates(baseline, inUse, excluded)
  let done = 0

  // Those that last for a time go first, so that the others can run while they wait.
  const lasts = ({ scenario }: (typeof rows)[number]): number => Number(scenario.parameters?.seconds !== undefined)
  const inOrder = rows.toSorted((a, b) => lasts(b) - lasts(a))
  const results = await sideBySide(
    inOrder,
    options.jobs,
    async ({ scenario, option }, onWaiting): Promise<SweepRow> => {
      const started = performance.now()
      const wasOn = chosen.includes(option) || (scenario.enabled && option === scenario.name)
      const trial = {
        scenarios: [...chosen, option],
        label: `${option}: `,
        onWaiting,
        deadlineSeconds: options.deadlineSeconds,
      }
      const cannotFire = !usesAny(inUse, scenario.needs ?? '*')
      const isKnown = wasOn || cannotFire
      const life = isKnown ? baseline : await options.live(trial, scenario.actsOnDeletes ?? false)
      const findings = life.findings.filter(
        isKnown ? ({ scenarios }): boolean => scenarios.includes(scenario.name) : isNew,
      )
      const outcome = outcomeOf(findings, life.trial.engine.scenarios.status(scenario.name).fired > 0)
      progress.step(`Swept ${++done} of ${rows.length}: ${option}`)
      return {
        scenario: option,
        outcome,
        findings,
        reproduce: options.reproduce(option),
        seconds: secondsSince(started),
      }
    },
  )
  return rows.flatMap((row) => results[inOrder.indexOf(row)] ?? [])
}
