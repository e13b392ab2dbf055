// A version manager with no version to choose starts the next terraform on PATH, which is our stand-in again.
import { parseJson, shortHash } from '../system/files.ts'

export interface HandOver {
  /** The user's folder in which the call was made. */
  folder: string
  /** The programs that have had the call so far. */
  passed: string[]
}

/** What it takes to start the real program. */
export interface Starter {
  program: string
  env: NodeJS.ProcessEnv
  /** Needed where the stand-ins are on PATH. */
  handOver?: HandOver
}

const variable = 'FAUXZURE_HAND_OVER'

function callOf(args: readonly string[], cwd: string): string {
  return shortHash(JSON.stringify([args, cwd]))
}

/** The environment for one call, by which the wrapper knows that call if it comes back. */
export function environmentFor({ env, handOver }: Starter, args: readonly string[], cwd: string): NodeJS.ProcessEnv {
  return handOver ? { ...env, [variable]: JSON.stringify({ ...handOver, call: callOf(args, cwd) }) } : env
}

/** Tells of a call that the wrapper has prepared already, and that has come back unchanged. */
export function handedBack(args: readonly string[]): HandOver | undefined {
  const earlier = parseJson<HandOver & { call?: string }>(process.env[variable] || '{}', variable)
  return earlier.call === callOf(args, process.cwd()) ? earlier : undefined
}
