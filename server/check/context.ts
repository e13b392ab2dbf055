import { UserError } from '../common/user-error.ts'
import { emulatorOptions } from '../emulator/flags.ts'
import type { EmulatorOptions } from '../emulator/start.ts'
import { type Given, subscriptionOf } from '../given/read.ts'
import { isFolder } from '../system/files.ts'
import { flagsFromEnvironment, formatFlag } from '../terraform/arguments.ts'
import { notInstalled, Program, withoutStandIns } from '../wrapper/programs.ts'
import { isWorkspaceName } from '../wrapper/states.ts'
import type { CheckFlags } from './flags.ts'
import type { Progress } from './progress.ts'
import type { Secrets } from './secrets.ts'

/** What the command holds for the length of one `check`. */
export interface Surroundings {
  /** The temporary folder that holds everything. */
  home: string
  /** Aborts when the user interrupts. */
  signal: AbortSignal
  progress: Progress
  secrets: Secrets
}

/** What all the runs of one `check` share. */
export interface Context extends Surroundings {
  program: Program
  emulator: EmulatorOptions
  workspace: string
  subscriptionId: string | undefined
  initFlags: string[]
  realWaits: boolean
}

/** The program that the user's own call would start in a folder. What their version manager would set is set. */
export function chooseProgram({ tofu }: CheckFlags, folder: string): Program {
  if (!isFolder(folder)) throw new UserError(`There is no folder ${folder}.`)
  // Under `run` or `env`, a version manager would hand the call back to the wrapper.
  process.env.PATH = withoutStandIns(process.env.PATH)
  const program = (tofu ? undefined : Program.find('terraform', folder)) ?? Program.find('tofu', folder)
  if (!program) throw notInstalled(tofu ? 'tofu' : 'terraform')
  Object.assign(process.env, program.variables)
  return program
}

export function createContext(
  surroundings: Surroundings,
  flags: CheckFlags,
  program: Program,
  given: readonly Given[],
  selectedWorkspace: string,
): Context {
  const workspace = process.env.TF_WORKSPACE || selectedWorkspace
  if (!isWorkspaceName(workspace)) throw new UserError('The name of the Terraform workspace is not valid.')
  return {
    ...surroundings,
    program,
    emulator: { ...emulatorOptions(flags), onNotice: (line: string): void => surroundings.progress.say(line) },
    workspace,
    realWaits: flags.realWaits ?? false,
    subscriptionId: subscriptionOf(given),
    initFlags: flagsFromEnvironment('init', 'plugin-dir').map(formatFlag),
  }
}
