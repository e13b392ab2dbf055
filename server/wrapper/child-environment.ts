import { defaultPort } from '../control/client.ts'
import { downloadVariables } from '../edge/client-environment.ts'
import type { EnvironmentChanges } from '../edge/environment-changes.ts'
import { ensureStateDir, wrapperVariables } from './environment.ts'
import type { Allowances } from './guards.ts'
import { outerSettings } from './settings.ts'

/** The flags that change how Terraform is run. */
export interface GuardFlags {
  allowProvider: string[]
  allowProvisioners?: true
  realWaits?: true
}

export function serverUrl(flag: string | undefined): string {
  return flag ?? (process.env.FAUXZURE_URL || `http://127.0.0.1:${defaultPort}`)
}

/** A `run` inside a `run` or an `env` shares the outer one's private states, as it shares its cloud. */
export function stateDirOf(flag: string | undefined): string {
  return ensureStateDir(flag ?? outerSettings()?.stateDir ?? '.fauxzure')
}

export function allowancesOf(flags: GuardFlags): Allowances {
  return { allowedProviders: flags.allowProvider, allowProvisioners: flags.allowProvisioners ?? false }
}

/** Git fetches modules, and would wait for a challenge before it sends the proxy's user name. */
export function downloadEnvironment(url: string): Record<string, string> {
  return { ...downloadVariables(url), GIT_HTTP_PROXY_AUTHMETHOD: 'basic' }
}

/** Adds the guards on Terraform to the changes that point a process at the emulator. */
export function guardedEnvironment(
  { set, unset }: EnvironmentChanges,
  stateDir: string,
  flags: GuardFlags,
): EnvironmentChanges {
  const download = downloadEnvironment(set.FAUXZURE_URL ?? '')
  const settings = { ...allowancesOf(flags), realWaits: flags.realWaits ?? false, stateDir, imposed: set, download }
  return { set: { ...set, ...wrapperVariables(settings) }, unset }
}
