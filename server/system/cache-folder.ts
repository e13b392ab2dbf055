import { homedir } from 'node:os'
import { join } from 'node:path'

/** A folder for things that can be made again, shared by all of one user's projects. */
export function cacheFolder(...segments: string[]): string {
  const base = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache')
  return join(process.env.FAUXZURE_CACHE_DIR || join(base, 'fauxzure'), ...segments)
}
