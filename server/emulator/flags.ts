import { UserError } from '../common/user-error.ts'
import { notify } from '../system/messages.ts'
import type { EmulatorOptions } from './start.ts'

/** The flags that shape an emulator. */
export interface EmulatorFlags {
  scenario: string[]
  noScenario: string[]
  noRule: string[]
  allowHost: string[]
  backend: string[]
  given: string[]
  seed?: number
  date?: string
}

function backendOf(flag: string): [string, string] {
  const [, host, url] = flag.match(/^([^=]+)=(.+)$/) ?? []
  if (host && url) return [host, url]
  throw new UserError(`Write --backend api.example.com=http://localhost:3000, not ${JSON.stringify(flag)}.`)
}

export function emulatorOptions(flags: EmulatorFlags): EmulatorOptions {
  return {
    scenarios: flags.scenario,
    disabledScenarios: flags.noScenario,
    disabledRules: flags.noRule,
    allowedHosts: flags.allowHost,
    backends: Object.fromEntries(flags.backend.map(backendOf)),
    seed: flags.seed,
    date: flags.date,
    onNotice: notify,
  }
}
