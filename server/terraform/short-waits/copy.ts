import { randomUUID } from 'node:crypto'
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  writeSync,
} from 'node:fs'
import { readElf } from './elf.ts'
import { type KnownSleeps, knownSleeps } from './known-sleeps.ts'
import { type Patch, planPatches } from './patches.ts'
import { DAMAGED, UnrecognisedProgram } from './unrecognised-program.ts'

export { UnrecognisedProgram }

/** Belongs in the key of a cached copy. Raise it whenever the same original would give another copy. */
export const recipeVersion: number = 2

/** @example hasKnownSleeps('hashicorp/azurerm') */
export function hasKnownSleeps(source: string): boolean {
  return knownSleeps.has(source)
}

function withFile<Result>(path: string, flags: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(path, flags)
  try {
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function patchesFor(original: string, known: KnownSleeps): Patch[] {
  try {
    return withFile(original, 'r', (descriptor) => planPatches(readElf(descriptor), known))
  } catch (error) {
    // An offset in a damaged table leads outside the buffer that holds it.
    throw error instanceof RangeError ? new UnrecognisedProgram(DAMAGED) : error
  }
}

/**
 * Writes a copy of a provider's program that sleeps less between polls and retries. The target appears whole or not at
 * all, in a folder that must exist. Throws `UnrecognisedProgram` unless the original is fully recognised.
 * @example writeCopyWithShortWaits('hashicorp/time', installed, join(cache, 'terraform-provider-time'))
 */
export function writeCopyWithShortWaits(source: string, original: string, target: string): void {
  const known = knownSleeps.get(source)
  if (!known) throw new UnrecognisedProgram('its sleeps are not known')
  const patches = patchesFor(original, known)

  const partial = `${target}.${randomUUID()}.partial`
  try {
    copyFileSync(original, partial, constants.COPYFILE_FICLONE)
    chmodSync(partial, 0o755)
    withFile(partial, 'r+', (descriptor) => {
      for (const { position, bytes } of patches) writeSync(descriptor, bytes, 0, bytes.length, position)
      fsyncSync(descriptor)
    })
    renameSync(partial, target)
  } finally {
    rmSync(partial, { force: true })
  }
}
