import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createdAndPresent, existingKeys, outermost } from '../../server/check/created.ts'
import { errorOf, isNotFound, isRefusal, pathOf } from '../../server/check/refusals.ts'
import { clientEnvironment } from '../../server/edge/client-environment.ts'
import { applyChanges } from '../../server/edge/environment-changes.ts'
import { type Emulator, type EmulatorOptions, startEmulator } from '../../server/emulator/start.ts'
import { installedProviders, lockFileName } from '../../server/terraform/providers/installed.ts'
import { providerToRun } from '../../server/terraform/providers/to-run.ts'
import { type Outcome, TerraformRunner } from '../../server/terraform/runner.ts'
import { managedInstances, readState, type State } from '../../server/terraform/state.ts'
import { stateLink } from '../../server/wrapper/overrides.ts'
import { prepareFolder, type Source, type ToolOptions } from './folder.ts'
import { commandLimitSeconds, hasRealWaits } from './waits.ts'

export type Variables = Record<string, unknown>

export interface StackOptions extends ToolOptions {
  /** A running emulator, which the stack leaves running, or the options for one of its own. */
  emulator?: Emulator | EmulatorOptions
  /** Values for every command. Those given to a command go on top. */
  variables?: Variables
  /** The limit for each Terraform command. */
  timeoutSeconds?: number
  /** The time by which all commands must have ended. */
  deadline?: number
  /** Called when Terraform has waited 10 s for one resource, which here means a fixed wait in the provider. */
  onWaiting?: () => void
}

/** `output` has both streams, with the line breaks that Terraform adds to long errors taken out. */
export type Result = Outcome & { output: string }

/** A failed step. Its message has Terraform's error or diff, and what the emulator refused. */
export class StepFailure extends Error {
  constructor(
    readonly step: string,
    readonly reason: string,
    refusals: string[] = [],
  ) {
    super(
      [`${step} failed:`, reason, ...(refusals.length > 0 ? ['The emulator refused:', ...refusals] : [])].join('\n'),
    )
  }
}

/** A copy of a configuration in a temporary folder, with an emulator and a warm provider. */
export class Stack {
  /** The resource types that were in the state after an apply that succeeded. */
  readonly appliedTypes = new Set<string>()
  private readonly before: Set<string>
  private readonly firstRequest: number
  private lastRequest = 0

  private constructor(
    readonly folder: string,
    readonly emulator: Emulator,
    private readonly runner: TerraformRunner,
    private readonly options: StackOptions,
    readonly close: () => Promise<void>,
  ) {
    this.before = existingKeys(emulator.engine)
    this.firstRequest = emulator.engine.requests.nextSequence()
  }

  static async open(source: Source, options: StackOptions = {}): Promise<Stack> {
    const home = realpathSync(mkdtempSync(join(tmpdir(), 'fz-')))
    const folder = join(home, 'stack')
    const cleanUps: (() => unknown)[] = [(): void => rmSync(home, { recursive: true, force: true })]
    async function close(): Promise<void> {
      for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp()
    }
    try {
      const { configuration, tools } = await prepareFolder(folder, source, options)
      const given = options.emulator ?? {}
      const emulator = 'engine' in given ? given : await startEmulator(given)
      if (emulator !== given) cleanUps.push(() => emulator.close())
      const base = Object.fromEntries(
        Object.entries(process.env).filter(([name]) => !name.startsWith('TF_') || name.startsWith('TF_LOG')),
      )
      const env = { ...applyChanges(base, await clientEnvironment({ url: emulator.url })), ...tools.env }
      const runner = new TerraformRunner(tools.program, folder, env, home)
      cleanUps.push(() => runner.close())

      const stack = new Stack(folder, emulator, runner, options, close)
      await stack.mustRun('init', ['init'])
      const choice = {
        realWaits: hasRealWaits,
        keepsWarm: true,
        isTimeInPlay: (): boolean => emulator.engine.scenarios.aboutTime().length > 0,
        notice: (): void => {},
      }
      const installed = installedProviders(join(folder, lockFileName), join(folder, '.terraform'))
      const hosted = await Promise.all(installed.map((provider) => providerToRun(provider, configuration, choice)))
      await runner.keepWarm(hosted.filter((each) => each !== undefined))
      return stack
    } catch (error) {
      await close()
      throw error
    }
  }

  /** Runs any command, such as `['import', address, id]`, and returns also when it fails. */
  async run(args: string[], variables: Variables = {}): Promise<Result> {
    const { timeoutSeconds = commandLimitSeconds, deadline = Number.POSITIVE_INFINITY, onWaiting } = this.options
    const values = Object.entries({ ...this.options.variables, ...variables })
    const env = Object.fromEntries(
      values.map(([name, value]) => [`TF_VAR_${name}`, typeof value === 'string' ? value : JSON.stringify(value)]),
    )
    this.lastRequest = this.emulator.engine.requests.nextSequence()
    const signal = AbortSignal.timeout(Math.max(0, Math.min(timeoutSeconds * 1000, deadline - Date.now())))
    const onLine = (line: string): unknown => line.includes(': Still ') && onWaiting?.()
    const outcome = await this.runner.run(args, { env: { ...env, TF_CLI_ARGS: '-no-color' }, signal, onLine })
    if (args[0] === 'apply' && outcome.code === 0) {
      for (const { resource } of managedInstances(this.state())) this.appliedTypes.add(resource.type)
    }
    if (outcome.aborted) {
      const waiting = outcome.stdout.match(/^.*: Still .*$/gm)?.slice(-3) ?? []
      outcome.stderr += [`Error: no end after ${timeoutSeconds} s`, ...waiting].join('\n')
    }
    return { ...outcome, output: outcome.stdout + outcome.stderr.replace(/(?<=\S) ?\n(?=\S)/g, ' ') }
  }

  async mustRun(step: string, args: string[], variables?: Variables): Promise<Result> {
    const result = await this.run(args, variables)
    if (result.code !== 0) throw this.failure(step, result.stderr.trim().slice(0, 6000))
    return result
  }

  apply(variables?: Variables): Promise<Result> {
    return this.mustRun('apply', ['apply', '-auto-approve'], variables)
  }

  /** For an apply that is meant to fail: look at `code` and `output`. */
  tryApply(variables?: Variables): Promise<Result> {
    return this.run(['apply', '-auto-approve'], variables)
  }

  /** `code` is 0 for an empty plan, 2 for one with changes and 1 for an error. */
  plan(variables?: Variables): Promise<Result> {
    return this.run(['plan', '-detailed-exitcode'], variables)
  }

  async expectEmptyPlan(variables?: Variables, step = 'empty plan'): Promise<void> {
    const { code, stdout, stderr } = await this.plan(variables)
    const diff = stdout
      .replace(/^.*: (Refreshing state|Reading|Read complete).*\n/gm, '')
      .replace(/\n(Warning:|─{9})[\s\S]*/, '')
    if (code !== 0) throw this.failure(step, (code === 2 ? diff : stderr).trim().slice(0, 12_000))
  }

  /** Destroys, and fails if anything that Terraform created is left. */
  async destroy(variables?: Variables): Promise<void> {
    await this.mustRun('destroy', ['destroy', '-auto-approve', '-refresh=false'], variables)
    const { engine } = this.emulator
    const left = outermost(createdAndPresent(engine, engine.requests.list({ since: this.firstRequest }), this.before))
    if (left.length > 0) throw this.failure('destroy', `Left over:\n${left.join('\n')}`)
  }

  state(): State {
    return readState(join(this.folder, stateLink, 'terraform.tfstate'))
  }

  /** The attributes that Terraform holds for an address such as `azurerm_subnet.s[0]`. */
  attributes(address: string): Record<string, unknown> | undefined {
    return managedInstances(this.state()).find((instance) => instance.address === address)?.attributes
  }

  outputs(): Record<string, unknown> {
    return Object.fromEntries(Object.entries(this.state().outputs).map(([name, { value }]) => [name, value]))
  }

  /** Adds what the emulator refused during the last command. A 404 is listed only when Terraform's error speaks of one. */
  failure(step: string, reason: string): StepFailure {
    const requests = this.emulator.engine.requests.list({ since: this.lastRequest })
    const missing = /404|not found/i.test(reason) ? requests.filter(isNotFound).slice(-3) : []
    const lines = [...requests.filter(isRefusal), ...missing].map((request) => {
      const { code, message, details } = errorOf(request)
      const head = `  ${request.method} ${pathOf(request)} -> ${request.status} ${code}${request.rule ? ` (rule ${request.rule})` : ''}`
      return [head, message, ...details].join('\n    ')
    })
    return new StepFailure(step, reason, [...new Set(lines)].slice(0, 20))
  }
}
