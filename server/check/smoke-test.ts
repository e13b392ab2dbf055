import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { applyChanges } from '../edge/environment-changes.ts'
import { readText, writeText } from '../system/files.ts'
import { startTethered } from '../system/tethered-process.ts'
import { backendOf } from '../wrapper/backend.ts'
import type { GuardFlags } from '../wrapper/child-environment.ts'
import { guardedEnvironment } from '../wrapper/child-environment.ts'
import { PrivateStates, stateFileName, workspaceFolder } from '../wrapper/states.ts'
import { isOurs, notYours } from './causes.ts'
import { errorOf } from './refusals.ts'
import type { Finding } from './report.ts'
import type { Trial } from './trial.ts'

export interface SmokeTest {
  command: string
  guards: GuardFlags
}

const keptLines = 20
const keptCalls = 5

/** The environment of `run`, with a copy of the state for `terraform output`, and the outputs as variables too. */
async function environmentOf(trial: Trial, guards: GuardFlags): Promise<NodeJS.ProcessEnv> {
  const { home, workspace } = trial.context
  const { folder, configuration } = trial.subject
  const states = new PrivateStates(home).register(folder, backendOf(configuration.root, {}))
  const copy = join(workspaceFolder(states, workspace), stateFileName)
  writeText(copy, readText(trial.stateFile) ?? '')
  const outputs = Object.entries(trial.state().outputs)
    .map(
      ([name, { value }]) => [`TF_OUTPUT_${name}`, typeof value === 'string' ? value : JSON.stringify(value)] as const,
    )
    // The system refuses to start a program with a longer variable.
    .filter(([, text]) => text.length < 30_000 && !text.includes('\0'))
  const changes = guardedEnvironment(await trial.clientEnvironment(), home, guards)
  return { ...applyChanges(process.env, changes), ...Object.fromEntries(outputs) }
}

/** Runs the user's own command against the applied configuration. */
export async function runSmokeTest(trial: Trial, { command, guards }: SmokeTest): Promise<Finding[]> {
  const firstRequest = trial.requests.length
  trial.engine.secrets.add(trial.context.secrets.values())
  const env = await environmentOf(trial, guards)
  const [shell, flags] = process.platform === 'win32' ? ['cmd.exe', ['/d', '/s', '/c']] : ['/bin/sh', ['-c']]
  const { child, ended, stop } = startTethered(shell, [...flags, command], { env })
  const lines: string[] = []
  for (const stream of [child.stdout, child.stderr]) {
    createInterface(stream).on('line', (line) => {
      trial.context.progress.print(line)
      if (lines.push(line) > keptLines) lines.shift()
    })
  }
  const { code, aborted } = await trial.withinDeadline(async (signal) => {
    signal.addEventListener('abort', stop)
    return { code: await ended.finally(() => signal.removeEventListener('abort', stop)), aborted: signal.aborted }
  })
  if (code === 0) return []

  const failed = trial.requests
    .slice(firstRequest)
    .filter(({ trace, status }) => trace && (status === 0 || status >= 400))
    .slice(-keptCalls)
  const details = [
    ...lines,
    ...failed.map(({ method, url, status, trace }) => `${method} ${url}: ${status}; ${trace?.join(' > ')}`),
  ]
  const gap = failed.find(isOurs)
  const common = { phase: 'exec' as const, details, scenarios: [] }
  if (gap) return [{ ...common, kind: 'not-implemented', cause: errorOf(gap).message, wayOut: notYours }]
  const cause = aborted
    ? 'The command of --exec did not end in time.'
    : `The command of --exec ended with code ${code}.`
  return [{ ...common, kind: 'exec', cause }]
}
