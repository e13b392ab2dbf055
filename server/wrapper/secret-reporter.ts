import { execFile } from 'node:child_process'
import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { controlClient } from '../control/client.ts'
import { type Flag, variableFlags } from '../terraform/arguments.ts'
import { environmentFor } from '../terraform/hand-over.ts'
import {
  marksAnything,
  planPatienceMs,
  planToLearnFrom,
  sensitiveInPlan,
  sensitiveInState,
  sensitiveInVariables,
} from '../terraform/sensitive.ts'
import { readState } from '../terraform/state.ts'
import type { Launch, MirroredCall } from './prepare.ts'
import type { WrapperSettings } from './settings.ts'

/** Tells the emulator what Terraform holds to be sensitive, so that its logs and its dashboard mask that too. */
export class SecretReporter {
  private readonly inputs: Flag[]
  private readonly learnt = new Set<string>()

  constructor(
    private readonly launch: Launch,
    private readonly call: MirroredCall,
    private readonly settings: WrapperSettings,
  ) {
    this.inputs = variableFlags(call.asked)
  }

  /** Before the command. The state is followed while it runs, since someone may be watching the dashboard. */
  async start(): Promise<void> {
    const { configuration, place, stateFile } = this.call
    await this.report(sensitiveInVariables(this.launch, configuration, place.mirrored, this.inputs))
    watchFile(stateFile, { interval: 1000, persistent: false }, () => void this.report(this.inState()))
  }

  /** After the command. What a failed apply sent last is in no state, so a plan must tell. */
  async finish(failure: { attached: NodeJS.ProcessEnv; scratch: string } | undefined): Promise<void> {
    const { asked, configuration, stateFile } = this.call
    unwatchFile(stateFile)
    const needsPlan = failure && asked.command === 'apply' && marksAnything(configuration)
    await this.report([...this.inState(), ...(needsPlan ? await this.inPlan(failure.attached, failure.scratch) : [])])
  }

  private inState(): string[] {
    try {
      return sensitiveInState(readState(this.call.stateFile))
    } catch {
      // Terraform is in the middle of writing it, or has itself said what is wrong with it.
      return []
    }
  }

  private async inPlan(attached: NodeJS.ProcessEnv, scratch: string): Promise<string[]> {
    const { place, savedPlan } = this.call
    const outputOf = (...args: string[]): Promise<string> => {
      const env = { ...environmentFor(this.launch, args, place.mirrored), ...attached }
      const options = { cwd: place.mirrored, env, timeout: planPatienceMs, maxBuffer: 2 ** 30 }
      return new Promise((resolve) => execFile(this.launch.program, args, options, (_, stdout) => resolve(stdout)))
    }
    const plan = savedPlan ?? join(scratch, 'plan')
    if (!savedPlan) await outputOf(...planToLearnFrom(plan, this.inputs))
    const shown = await outputOf('show', '-json', plan)
    return shown.startsWith('{') ? sensitiveInPlan(JSON.parse(shown)) : []
  }

  /** Sends all that is known each time, since the emulator stores a secret only once a resource holds it. */
  private async report(values: readonly string[]): Promise<void> {
    for (const value of values) this.learnt.add(value)
    if (this.learnt.size === 0) return
    const client = controlClient(this.settings.imposed.FAUXZURE_URL ?? '')
    // A command that needs no Azure works without an emulator, and one that does says so itself.
    await client.json('POST', '/secrets', { values: [...this.learnt] }).catch(() => undefined)
  }
}
