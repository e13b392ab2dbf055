import type { StdioOptions } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { spawn } from 'cross-spawn'
import { notify } from './messages.ts'
import { relaySignals } from './signal-relay.ts'

/** The exit code by which a shell reports death from a signal. */
export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + (constants.signals[signal] ?? 0)
}

/** A child of Node inherits only the three usual streams, and `-var-file=<(...)` names one more. */
function inheritedStreams(args: readonly string[]): StdioOptions {
  const named = args.flatMap((word) => word.match(/\/(?:dev|proc\/self)\/fd\/\d{1,3}$/) ?? []).filter(existsSync)
  const descriptors = [0, 1, 2, ...named.map((path) => Number(path.split('/').at(-1)))]
  return Array.from({ length: Math.max(...descriptors) + 1 }, (_, at) => (descriptors.includes(at) ? at : 'ignore'))
}

/** Runs a command on this terminal, passes signals on to it, and gives its exit code as a shell would. */
export async function runInForeground(
  [program = '', ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
  cwd?: string,
): Promise<number> {
  const { child, stop } = relaySignals(() => spawn(program, args, { cwd, env, stdio: inheritedStreams(args) }))
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
    return code ?? exitCodeFor(signal)
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    notify(missing ? `${program} was not found.` : `${program} cannot be run: ${(error as Error).message}`)
    return missing ? 127 : 126
  } finally {
    stop()
  }
}
