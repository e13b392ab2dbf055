import { createInterface } from 'node:readline'
import { startTethered } from '../system/tethered-process.ts'
import { goRuntimeVariables } from './go-runtime.ts'
import { type HostedProvider, ProviderHost } from './providers/host.ts'

export interface Outcome {
  code: number
  stdout: string
  /** Standard error, followed by the panic of a warm provider that crashed. */
  stderr: string
  /** True when the signal ended the command. */
  aborted: boolean
  /** True when the warm provider ended while the command ran. */
  crashed?: boolean
}

export interface RunOptions {
  signal?: AbortSignal | undefined
  onLine?: ((line: string) => void) | undefined
  env?: NodeJS.ProcessEnv
  /** Lets a plan pass values that the warm providers would call invalid. */
  skipValidation?: boolean
}

const unattended = {
  TF_IN_AUTOMATION: '1',
  TF_INPUT: '0',
  CHECKPOINT_DISABLE: '1',
}

/** Runs Terraform commands in one folder, one at a time and with nobody at the keyboard. */
export class TerraformRunner {
  private readonly env: NodeJS.ProcessEnv
  private host: ProviderHost | undefined

  /** `socketFolder` takes the temporary files that a process leaves behind when it is ended at once. */
  constructor(
    private readonly program: string,
    private readonly folder: string,
    env: NodeJS.ProcessEnv,
    socketFolder: string,
  ) {
    this.env = { ...unattended, ...env, ...goRuntimeVariables(env), TMPDIR: socketFolder }
  }

  /** Serves later commands from lasting processes of these providers. Terraform starts any other by itself. */
  async keepWarm(providers: readonly HostedProvider[]): Promise<void> {
    await this.host?.stop()
    this.host = new ProviderHost(providers, { cwd: this.folder, env: this.env })
  }

  async run(
    args: readonly string[],
    { signal, onLine, env, skipValidation = false }: RunOptions = {},
  ): Promise<Outcome> {
    if (this.host) this.host.skipsValidation = skipValidation
    const attached = await this.host?.attach()
    if (signal?.aborted) return { code: 1, stdout: '', stderr: '', aborted: true }
    const options = { cwd: this.folder, env: { ...this.env, ...attached, ...env } }
    const { child, ended, stop } = startTethered(this.program, args, options)
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] += text
      })
    }
    if (onLine) createInterface(child.stdout).on('line', onLine)
    signal?.addEventListener('abort', stop)
    const code = await ended.finally(() => signal?.removeEventListener('abort', stop))

    const aborted = signal?.aborted ?? false
    const crash = aborted || code === 0 ? undefined : await this.host?.crash()
    // A warm provider would carry on with the work of a command that was cut short.
    if (aborted || crash) await this.close()
    return { code, stdout: output.stdout, stderr: output.stderr + (crash ?? ''), aborted, crashed: crash !== undefined }
  }

  /** Ends the warm providers. Another command would start them again. */
  async close(): Promise<void> {
    await this.host?.stop()
  }
}
