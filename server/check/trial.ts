import { existsSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { parseId } from '../arm/ids.ts'
import type { Tables } from '../arm/store/state-format.ts'
import { clientEnvironment } from '../edge/client-environment.ts'
import { applyChanges, type EnvironmentChanges } from '../edge/environment-changes.ts'
import { type Emulator, startEmulator } from '../emulator/start.ts'
import type { Engine } from '../engine/engine.ts'
import type { Outage } from '../logs/outages.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import { writeText } from '../system/files.ts'
import { formatFlag } from '../terraform/arguments.ts'
import { azurerm, azurermTypes, normaliseSource } from '../terraform/providers.ts'
import { type Outcome, TerraformRunner } from '../terraform/runner.ts'
import {
  marksAnything,
  planPatienceMs,
  planToLearnFrom,
  sensitiveInPlan,
  sensitiveInState,
  sensitiveInVariables,
} from '../terraform/sensitive.ts'
import { type Instance, managedInstances, readState, type State } from '../terraform/state.ts'
import { downloadEnvironment } from '../wrapper/child-environment.ts'
import { hostedProviders } from '../wrapper/hosted-providers.ts'
import type { PrivateFolder } from '../wrapper/private-folder.ts'
import { isGuardVariable } from '../wrapper/settings.ts'
import { stateFileName } from '../wrapper/states.ts'
import type { Context } from './context.ts'
import { initFailure, inProgress, parseEvent, requireSummary, type TerraformEvent } from './events.ts'
import type { Subject } from './subject.ts'
import { explainWait, fixedWait, isDeadlocked } from './waiting.ts'

/** The cloud and the Terraform state that a trial starts from. */
export interface Start {
  cloud?: Tables | undefined
  state?: string | undefined
  /** What the old configuration asked for on the way there. */
  requests?: readonly LoggedRequest[]
}

export interface TrialOptions {
  start?: Start
  scenarios?: readonly string[]
  /** In place of the check's own. */
  date?: string
  /** Stands in front of progress lines. */
  label?: string
  deadlineSeconds?: number | undefined
  /** Start the providers anew for each command, so that a crash cannot come from their long life. */
  cold?: boolean
  /** Called when the trial waits for time to pass, in the provider or in the emulator. */
  onWaiting?: (() => void) | undefined
}

export interface Execution extends Outcome {
  events: TerraformEvent[]
  /** What the emulator was asked meanwhile. */
  requests: LoggedRequest[]
  outages: Outage[]
}

/** One fresh emulator, and Terraform commands against it. */
export class Trial {
  /** Every request so far. The emulator's own log keeps only the newest. */
  readonly requests: LoggedRequest[] = []
  private readonly limit = new AbortController()
  private readonly started = performance.now()
  private current: { subject: Subject; runner: TerraformRunner; stateFile: string } | undefined

  private constructor(
    readonly context: Context,
    private readonly emulator: Emulator,
    readonly options: TrialOptions,
  ) {
    emulator.engine.requests.watch((request) => {
      this.requests.push(request)
      if (emulator.engine.cloud.core.operations.unfinished().length > 0) options.onWaiting?.()
    })
  }

  /** Runs `work` with a trial, and then ends its emulator and its provider. */
  static async run<Result>(
    context: Context,
    options: TrialOptions,
    work: (trial: Trial) => Promise<Result>,
  ): Promise<Result> {
    context.signal.throwIfAborted()
    const { scenarios, date = context.emulator.date } = options
    const emulator = await startEmulator({ ...context.emulator, scenarios, date })
    const trial = new Trial(context, emulator, options)
    try {
      if (options.start?.cloud) emulator.engine.cloud.core.store.restore(options.start.cloud)
      return await work(trial)
    } finally {
      await trial.current?.runner.close()
      await emulator.close()
    }
  }

  get engine(): Engine {
    return this.emulator.engine
  }

  get subject(): Subject {
    return this.entered().subject
  }

  get stateFile(): string {
    return this.entered().stateFile
  }

  state(): State {
    return readState(this.stateFile)
  }

  /** The resources in state. A joined ID, as an association has, is cut to its first part and spelled as it is stored. */
  instances(): Instance[] {
    return managedInstances(this.state()).map((instance) => ({ ...instance, id: this.azureId(instance.id) }))
  }

  azureId(terraformId: string): string {
    const [first = ''] = terraformId.split('|')
    return parseId(first) ? this.engine.cloud.storedPath(first) : first
  }

  clientEnvironment(): Promise<EnvironmentChanges> {
    return clientEnvironment({ url: this.emulator.url, subscriptionId: this.context.subscriptionId })
  }

  /** Moves on to a configuration, with a mirror and a state of its own. Initialises it, if no trial has yet. */
  async enter(subject: Subject): Promise<void> {
    const { program, home, workspace, secrets, realWaits, progress } = this.context
    await this.current?.runner.close()
    const folder = mkdtempSync(join(home, 'run-'))
    const place = subject.placeAt(folder, join(folder, 'state'))
    const stateFile = join(place.provideWorkspace(subject.configuration, workspace), stateFileName)
    if (this.options.start?.state) writeText(stateFile, this.options.start.state)
    place.sync(subject.configuration)

    const unset = [...Object.keys(process.env).filter(isGuardVariable), 'TF_LOG_PATH']
    const base = applyChanges(process.env, { set: { TF_WORKSPACE: workspace }, unset })
    const changes = await this.clientEnvironment()
    const env = applyChanges(base, changes)
    const runner = new TerraformRunner(program.path, place.mirrored, env, home)
    this.current = { subject, runner, stateFile }

    if (!subject.initialised) {
      await this.initialise(place)
      const { configuration, inputs } = subject
      secrets.add(sensitiveInVariables({ program: program.path, env }, configuration, place.mirrored, inputs))
    }
    const providers = await hostedProviders(place, subject.configuration, {
      realWaits,
      keepsWarm: true,
      isTimeInPlay: () => this.engine.scenarios.aboutTime().length > 0,
      notice: (line) => progress.say(line),
    })
    const typesInUse = azurermTypes(subject.configuration, this.state())
    await runner.keepWarm(
      providers.map((each) => (normaliseSource(each.address) === azurerm ? { ...each, typesInUse } : each)),
    )
  }

  /** Runs a command that takes variables and reports in JSON. */
  async terraform(command: 'apply' | 'plan' | 'destroy', ...flags: string[]): Promise<Execution> {
    const approval = command === 'plan' ? [] : ['-auto-approve']
    const firstRequest = this.requests.length
    const outagesSince = this.engine.outages.watchApply()
    const events: TerraformEvent[] = []
    const watch = setInterval(() => {
      if (isDeadlocked(this.engine, this.requests.slice(firstRequest), inProgress(events).length)) this.limit.abort()
    }, 500)
    const outcome = await this.execute(
      [command, '-json', ...approval, ...flags, ...this.subject.inputs.map(formatFlag)],
      (line) => {
        const event = parseEvent(line)
        if (!event) return
        events.push(event)
        this.follow(event, firstRequest)
      },
    ).finally(() => clearInterval(watch))
    const execution = { ...outcome, events, requests: this.requests.slice(firstRequest), outages: outagesSince() }
    if (outcome.code === 0) requireSummary(command, events, command === 'plan' || existsSync(this.stateFile))
    await this.learnSecrets(outcome)
    return execution
  }

  async execute(args: string[], onLine?: (line: string) => void): Promise<Outcome> {
    if (this.options.cold) await this.entered().runner.close()
    return this.withinDeadline((signal) => this.entered().runner.run(args, { onLine, signal }))
  }

  /** The signal aborts when the trial's time is up, or the user interrupts. */
  async withinDeadline<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this.context
    const { deadlineSeconds = 86_400 } = this.options
    const { limit } = this
    const timer = setTimeout(() => limit.abort(), this.started + deadlineSeconds * 1000 - performance.now())
    const outcome = await work(AbortSignal.any([signal, limit.signal])).finally(() => clearTimeout(timer))
    signal.throwIfAborted()
    return outcome
  }

  /** What a failed command sent last is in no state, so a plan must tell. A sweep's rows have the first run's. */
  private async learnSecrets({ code, aborted }: Outcome): Promise<void> {
    const { runner, subject, stateFile } = this.entered()
    const { secrets } = this.context
    if (!aborted) secrets.add(sensitiveInState(this.state()))
    if (code === 0 || this.options.label || (secrets.isEmpty && !marksAnything(subject.configuration))) return
    const plan = `${stateFile}.secrets`
    const signal = AbortSignal.any([this.context.signal, AbortSignal.timeout(planPatienceMs)])
    await runner.run(planToLearnFrom(plan, subject.inputs), { signal, skipValidation: true })
    const shown = await runner.run(['show', '-json', plan], { signal })
    if (shown.code === 0) secrets.add(sensitiveInPlan(JSON.parse(shown.stdout)))
  }

  private async initialise(place: PrivateFolder): Promise<void> {
    const { initFlags, signal } = this.context
    const { subject, runner } = this.entered()
    const flags = initFlags.length > 0 ? initFlags : place.offlineFlags(subject.configuration)
    const env = downloadEnvironment(this.emulator.url)
    const { code, stderr } = await runner.run(['init', '-no-color', ...flags], { env, signal })
    signal.throwIfAborted()
    if (code !== 0) throw initFailure(subject.shownPath(''), stderr)
    subject.reload()
    place.sync(subject.configuration)
  }

  private entered(): NonNullable<Trial['current']> {
    if (!this.current) throw new Error('The trial has no configuration yet')
    return this.current
  }

  private follow({ type, hook }: TerraformEvent, firstRequest: number): void {
    const { label = '', onWaiting } = this.options
    const { progress } = this.context
    if (hook && type.endsWith('_start')) progress.show(`${label}${hook.action ?? 'read'} ${hook.resource.addr}`)
    // Terraform says this for each 10 s that a resource takes.
    if (!hook || type !== 'apply_progress') return
    const wait = explainWait(this.engine, this.requests.slice(firstRequest), hook.elapsed_seconds ?? 0)
    // A fixed wait is the same in each row of a sweep, so it is said once for all.
    progress.say(`${wait.reason === fixedWait ? '' : label}${hook.resource.addr} is waiting ${wait.reason}`)
    onWaiting?.()
    if (wait.hopeless) this.limit.abort()
  }
}
