import { join as shellWords } from 'shlex'
import type { EmulatorFlags } from '../emulator/flags.ts'
import type { Flag } from '../terraform/arguments.ts'
import type { GuardFlags } from '../wrapper/child-environment.ts'

export interface CheckFlags extends EmulatorFlags, GuardFlags {
  /** `-var` and `-var-file`, in order. */
  inputs: Flag[]
  destroy: boolean
  from?: string
  exec?: string
  sweep?: true
  jobs?: number
  timeout?: number
  tofu?: true
}

/** The command line that repeats this check under one more scenario. */
export function reproduction(folder: string, flags: CheckFlags, scenario: string): string {
  const repeated = {
    scenario: [...flags.scenario, scenario],
    'no-scenario': flags.noScenario,
    'no-rule': flags.noRule,
    given: flags.given,
    'allow-host': flags.allowHost,
    'allow-provider': flags.allowProvider,
    backend: flags.backend,
    from: flags.from,
    seed: flags.seed,
    date: flags.date,
    timeout: flags.timeout,
  }
  return shellWords([
    ...['fauxzure', 'check', folder],
    ...flags.inputs.flatMap(({ name, value = '' }) => [`-${name}`, value]),
    ...Object.entries(repeated).flatMap(([name, values]) =>
      [values ?? []].flat().flatMap((value) => [`--${name}`, String(value)]),
    ),
    ...(flags.allowProvisioners ? ['--allow-provisioners'] : []),
    ...(flags.realWaits ? ['--real-waits'] : []),
    ...(flags.destroy ? [] : ['--no-destroy']),
    ...(flags.tofu ? ['--tofu'] : []),
  ])
}
