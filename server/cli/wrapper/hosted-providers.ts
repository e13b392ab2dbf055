import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../common/user-error.ts'
import type { HostedProvider } from '../providers/host.ts'
import {
  hasDevelopmentOverride,
  type InstalledProvider,
  installedProgram,
  lockedProviders,
  lockFileName,
} from '../providers/installed.ts'
import type { Interceptor } from '../providers/relay.ts'
import type { Configuration } from '../terraform/configuration.ts'
import { providerSources } from '../terraform/providers.ts'
import { isAllowed } from './guards.ts'
import { movedFiles, stateLink } from './overrides.ts'
import type { PrivateFolder } from './private-folder.ts'
import { writeGuard } from './write-guard.ts'
import { writingProviders, writtenPaths } from './written-files.ts'

function guardFor(source: string, place: PrivateFolder, configuration: Configuration): Interceptor {
  const { mirror, folder } = place
  const stateFolder = realpathSync(place.stateFolder(configuration))
  const privateFolders = [stateFolder, realpathSync(place.dataFolder)]
  // The flag is given for a path that was refused or moved, and is no reason to let the others out of the mirror.
  const spared = [
    ...writtenPaths(configuration).flatMap(({ path, isOutside }) => (isOutside ? [] : [path])),
    ...['.terraform', stateLink].map((name) => join(folder, name)),
  ]
  return writeGuard({
    mirror,
    folder,
    movedFiles: join(stateFolder, movedFiles),
    privateFolders,
    spared: isAllowed(source, place.allowances) ? spared : undefined,
  })
}

/**
 * The providers that Fauxzure runs for Terraform in an initialised folder: those that write files, behind their guard,
 * and those for which `programFor` names a program.
 */
export function hostedProviders(
  place: PrivateFolder,
  configuration: Configuration,
  programFor: (provider: InstalledProvider) => string | undefined,
): HostedProvider[] {
  const hosted = lockedProviders(join(place.mirrored, lockFileName)).flatMap((locked) => {
    const { address, source } = locked
    const program = installedProgram(place.dataFolder, locked)
    if (!program) return []
    if (writingProviders.includes(source))
      return [{ address, source, program, guard: guardFor(source, place, configuration) }]
    const chosen = hasDevelopmentOverride(locked) ? undefined : programFor({ ...locked, program })
    return chosen ? [{ address, source, program: chosen }] : []
  })
  const unguarded = providerSources(configuration).find(
    (source) => writingProviders.includes(source) && !hosted.some((each) => each.source === source),
  )
  if (unguarded) throw new UserError(`The provider ${unguarded} is not installed. Run "init" under Fauxzure.`)
  return hosted
}
