import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../common/user-error.ts'
import type { Configuration } from '../terraform/configuration.ts'
import type { HostedProvider } from '../terraform/providers/host.ts'
import { hasDevelopmentOverride, installedProviders, lockFileName } from '../terraform/providers/installed.ts'
import type { Interceptor } from '../terraform/providers/relay.ts'
import { type ProviderChoice, providerToRun } from '../terraform/providers/to-run.ts'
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

/** The providers that Fauxzure runs for Terraform in an initialised folder. Those that write files run behind a guard. */
export async function hostedProviders(
  place: PrivateFolder,
  configuration: Configuration,
  choice: ProviderChoice,
): Promise<HostedProvider[]> {
  const installed = installedProviders(join(place.mirrored, lockFileName), place.dataFolder)
  const missing = providerSources(configuration).find(
    (source) => writingProviders.includes(source) && !installed.some((each) => each.source === source),
  )
  if (missing) throw new UserError(`The provider ${missing} is not installed. Run "init" under Fauxzure.`)

  const hosted = installed.map(async (provider): Promise<HostedProvider | undefined> => {
    const { address, source, program } = provider
    if (writingProviders.includes(source))
      return { address, program: async () => program, guard: guardFor(source, place, configuration) }
    return hasDevelopmentOverride(provider) ? undefined : providerToRun(provider, configuration, choice)
  })
  return (await Promise.all(hosted)).filter((each) => each !== undefined)
}
