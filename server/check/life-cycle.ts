import { pendingChanges } from '../terraform/plan.ts'
import { sensitiveInPlan } from '../terraform/sensitive.ts'
import { listChanges } from './changes.ts'
import { existingKeys } from './created.ts'
import { explainDrift } from './drift.ts'
import { errorsIn, plannedCount } from './events.ts'
import { explain } from './explain.ts'
import { leftoverFindings } from './leftovers.ts'
import { findOrphans } from './orphans.ts'
import { outageFindings } from './outages.ts'
import { type ChangeItem, type Finding, isObstacle, type Phase, type PhaseName } from './report.ts'
import { runSmokeTest, type SmokeTest } from './smoke-test.ts'
import { tagFromOutside } from './tagging.ts'
import type { Execution, Trial } from './trial.ts'
import { count, secondsSince } from './words.ts'

export interface LifeOptions {
  /** Why there is no destroy, if there is none. */
  skipDestroy?: string | undefined
  /** The lower-cased IDs of the given resources, which may stay. */
  given: ReadonlySet<string>
  listChanges?: boolean
  smokeTest?: SmokeTest | undefined
}

interface PhaseResult {
  findings: Finding[]
  note?: string
  skipped?: boolean
}

/** Thrown when a warm provider ended, so that the life cycle starts again with new ones for each command. */
export class WarmProviderLost extends Error {}

/** One configuration's life on one emulator: apply, empty plan, update, destroy. */
export class LifeCycle {
  readonly phases: Phase[] = []
  readonly findings: Finding[] = []
  changes: ChangeItem[] | undefined
  /** After a failed command, the state is not what later phases would assume. */
  private failedIn: PhaseName | undefined

  constructor(
    readonly trial: Trial,
    private readonly options: LifeOptions,
  ) {}

  async run(): Promise<this> {
    const { skipDestroy, smokeTest } = this.options
    await this.phase('apply', () => this.apply())
    if (smokeTest) await this.phase('exec', async () => ({ findings: await runSmokeTest(this.trial, smokeTest) }))
    await this.phase('plan', async () => ({ findings: await this.emptyPlan('plan') }))
    await this.phase('update', () => this.update())
    await this.phase('destroy', async () =>
      skipDestroy ? { findings: [], skipped: true, note: skipDestroy } : this.destroy(),
    )
    return this
  }

  get applied(): boolean {
    return this.failedIn !== 'apply'
  }

  private async phase(name: PhaseName, work: () => Promise<PhaseResult>): Promise<void> {
    if (this.failedIn) {
      this.phases.push({ name, status: 'skipped', seconds: 0, note: `the ${this.failedIn} failed` })
      return
    }
    const { label } = this.trial.options
    if (!label) this.trial.context.progress.step(`Running ${name}`)
    const started = performance.now()
    const { findings, note, skipped } = await work()
    const isKnown = ({ kind, address, cause }: Finding): boolean =>
      this.findings.some((known) => known.kind === kind && known.address === address && known.cause === cause)
    const fresh = findings.filter((finding) => !isKnown(finding))
    this.findings.push(...fresh)
    const status = skipped ? 'skipped' : fresh.length > 0 ? 'failed' : 'passed'
    this.phases.push({ name, status, seconds: secondsSince(started), note })
  }

  private judge(phase: PhaseName, run: Execution, before?: ReadonlySet<string>): Finding[] {
    if (run.crashed && !run.aborted && !this.trial.options.cold) throw new WarmProviderLost()
    if (run.code !== 0) this.failedIn = phase
    const outages = phase === 'destroy' || run.code !== 0 ? [] : outageFindings(this.trial, phase, run)
    const findings = [...explain(this.trial, phase, run), ...outages]
    const orphans = before && !findings.some(isObstacle) ? findOrphans(this.trial, phase, run, before) : []
    // "Already exists" is told better by the finding that has the import command.
    return [...findings.filter(({ cause }) => orphans.length === 0 || !/" already exists/.test(cause)), ...orphans]
  }

  private async apply(): Promise<PhaseResult> {
    const { trial } = this
    const before = existingKeys(trial.engine)
    const oldCloud = trial.engine.cloud.core.store.capture()
    const oldInstances = trial.instances()
    const run = await trial.terraform('apply')
    const findings = this.judge('apply', run, before)
    if (run.aborted) return { findings }
    const instances = trial.instances()
    const mask = (text: string): string => trial.context.secrets.maskText(text)
    if (this.options.listChanges)
      this.changes = listChanges(trial.engine, oldCloud, run.requests, [...oldInstances, ...instances], mask)
    return { findings, note: `${count(instances.length, 'resource')} in state` }
  }

  private async emptyPlan(phase: PhaseName): Promise<Finding[]> {
    const planFile = `${this.trial.stateFile}.plan`
    const run = await this.trial.terraform('plan', `-out=${planFile}`)
    const findings = this.judge(phase, run)
    if (run.code !== 0 || plannedCount(run.events) === 0) return findings
    const shown = await this.trial.execute(['show', '-json', planFile])
    if (shown.code !== 0) return this.judge(phase, { ...shown, events: [], requests: [], outages: [] })
    const plan: object = JSON.parse(shown.stdout)
    this.trial.context.secrets.add(sensitiveInPlan(plan))
    for (const change of pendingChanges(plan)) findings.push(await explainDrift(this.trial, phase, change))
    return findings
  }

  private async update(): Promise<PhaseResult> {
    const { trial } = this
    const tagged = tagFromOutside(trial.engine, trial.instances())
    if (tagged === 0) return { findings: [], skipped: true, note: 'nothing has tags' }
    const before = existingKeys(trial.engine)
    const run = await trial.terraform('apply')
    const findings = this.judge('update', run, before)
    if (run.code === 0 && plannedCount(run.events) > 0) findings.push(...(await this.emptyPlan('update')))
    return { findings, note: `${count(tagged, 'resource')} tagged from outside` }
  }

  private async destroy(): Promise<PhaseResult> {
    const { trial } = this
    const instances = trial.instances()
    const run = await trial.terraform('destroy')
    const errors = errorsIn(run.events)
    if (errors.length > 0 && errors.every(({ detail }) => detail?.includes('prevent_destroy'))) {
      return { findings: [], skipped: true, note: 'prevent_destroy is set' }
    }
    const findings = this.judge('destroy', run)
    if (run.code !== 0) return { findings }
    return { findings: [...findings, ...leftoverFindings(trial, run, instances, this.options.given)] }
  }
}
