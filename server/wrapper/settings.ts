import { parseJson } from '../system/files.ts'
import type { Allowances } from './guards.ts'

/** What `run` and `env` tell the wrapper. */
export interface WrapperSettings extends Allowances {
  stateDir: string
  realWaits: boolean
  /** What TF_DATA_DIR is set to, so that a Terraform which was called by its path cannot load any backend. */
  blockedDataFolder: string
  theirDataFolder?: string | undefined
  /** The proxy, the CA and the dummy credentials, which each call gets whatever a script has set since. */
  imposed: Record<string, string>
  /** The variables that let `init` and its like download. */
  download: Record<string, string>
}

export const settingsVariable = 'FAUXZURE_WRAPPER'
/** Carries NODE_OPTIONS past the wrapper's own Node. */
export const nodeOptionsVariable = 'FAUXZURE_NODE_OPTIONS'

/** In a form that needs no quotes, since files such as GitHub's GITHUB_ENV would keep them. */
export function encodeSettings(settings: WrapperSettings): string {
  return Buffer.from(JSON.stringify(settings)).toString('base64url')
}

/** The settings of the `run` or `env` that this process is under, if any. */
export function outerSettings(): WrapperSettings | undefined {
  const text = process.env[settingsVariable]
  return text ? parseJson<WrapperSettings>(Buffer.from(text, 'base64url').toString(), settingsVariable) : undefined
}

/** The user's own TF_DATA_DIR, also where a `run` or `env` has replaced it. */
export function theirDataFolder(): string | undefined {
  const outer = outerSettings()
  return process.env.TF_DATA_DIR === outer?.blockedDataFolder ? outer?.theirDataFolder : process.env.TF_DATA_DIR
}

/** No Terraform knows this flag, so one that bypasses the wrapper stops and prints it. */
export const blockingFlag = 'fauxzure-says-call-terraform-by-name-not-by-path'

/** Stops Terraform in the same way in a shell whose `fauxzure env` failed, until one succeeds. */
export const envFailedFlag = 'fauxzure-env-failed-so-this-shell-would-reach-real-azure'

/** Two variables, since a script may well replace one. Terraform stops at either, and prints `flag`. */
export function blockingVariables(flag: string): Record<string, string> {
  const theirs = (process.env.TF_CLI_ARGS ?? '').replace(new RegExp(`-(${blockingFlag}|${envFailedFlag})`, 'g'), '')
  return { TF_CLI_ARGS: `-${flag} ${theirs.trim()}`.trim(), TF_REATTACH_PROVIDERS: JSON.stringify({ [flag]: {} }) }
}

/** These stop a call by path, or could lead Terraform out of the mirror or to real keys. A guarded Terraform gets none. */
export function isGuardVariable(name: string): boolean {
  return /^TF_(CLI_ARGS(_.*)?|DATA_DIR|REATTACH_PROVIDERS|ENCRYPTION)$/.test(name)
}
