import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { digest } from '../../common/digest.ts'
import { cacheFolder } from '../../system/cache-folder.ts'
import { readText, writeText } from '../../system/files.ts'
import { packageChecksum } from '../providers/checksum.ts'
import type { InstalledProvider } from '../providers/installed.ts'
import { hasKnownSleeps, recipeVersion, UnrecognisedProgram, writeCopyWithShortWaits } from './copy.ts'

const maxCacheBytes = 2 * 2 ** 30
const dayMs = 86_400_000
const maxUnusedMs = 30 * dayMs

interface Entry {
  path: string
  bytes: number
  unusedMs: number
}

/** Newest first. Another process may be pruning too. */
function entriesIn(folder: string): Entry[] {
  const entries = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const found = statSync(join(folder, name), { throwIfNoEntry: false })
    return found ? [{ path: join(folder, name), bytes: found.size, unusedMs: Date.now() - found.mtimeMs }] : []
  })
  return entries.sort((a, b) => a.unusedMs - b.unusedMs)
}

/** Removes what has lain unused for long, then the least recently used beyond the limit of size. */
export function prune(folder: string, maxBytes = maxCacheBytes): void {
  let keptBytes = 0
  for (const { path, bytes, unusedMs } of entriesIn(folder)) {
    const isStale = unusedMs > (path.endsWith('.partial') ? dayMs / 24 : maxUnusedMs)
    if (isStale || keptBytes + bytes > maxBytes) rmSync(path, { force: true })
    else keptBytes += bytes
  }
}

async function cachedCopy({ source, program, hashes }: InstalledProvider): Promise<string | undefined> {
  const [copies, checksums] = [cacheFolder('providers', 'copies'), cacheFolder('providers', 'checksums')]
  const checksum = await packageChecksum(dirname(program), checksums)
  // Terraform is then left with the original, and refuses it in its own words.
  if (hashes.length > 0 && !hashes.includes(checksum)) return undefined

  const copy = join(copies, `${basename(program)}-${digest(checksum, recipeVersion).toString('hex', 0, 16)}`)
  if (statSync(copy, { throwIfNoEntry: false })?.size === statSync(program).size) {
    utimesSync(copy, new Date(), new Date())
    return copy
  }
  const refusal = readText(`${copy}.refused`)
  if (refusal) throw new UnrecognisedProgram(refusal)
  mkdirSync(copies, { recursive: true, mode: 0o700 })
  for (const folder of [copies, checksums]) prune(folder, maxCacheBytes - statSync(program).size)
  try {
    writeCopyWithShortWaits(source, program, copy)
  } catch (error) {
    if (error instanceof UnrecognisedProgram) writeText(`${copy}.refused`, error.message)
    throw error
  }
  return copy
}

/**
 * The program to run for an installed provider so that it does not sit out its waits: a copy in Fauxzure's cache.
 * Gives nothing where the original must run, and `notice` then gets a line if that costs time.
 */
export async function withShortWaits(
  provider: InstalledProvider,
  notice: (line: string) => void,
): Promise<string | undefined> {
  if (process.platform !== 'linux' || !hasKnownSleeps(provider.source)) return undefined
  try {
    return await cachedCopy(provider)
  } catch (error) {
    if (!(error instanceof UnrecognisedProgram || (error as NodeJS.ErrnoException).syscall)) throw error
    notice(`${provider.source} ${provider.version} runs as it is, with its own waits: ${(error as Error).message}.`)
    return undefined
  }
}
