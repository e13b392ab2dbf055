import { cpSync, existsSync, realpathSync, rmSync } from 'node:fs'
import { basename, isAbsolute, join } from 'node:path'
import { parseJson, readText, writeText } from '../system/files.ts'
import type { Configuration } from '../terraform/configuration.ts'
import { lockedProviders, lockFileName } from '../terraform/providers/installed.ts'
import { providerSources } from '../terraform/providers.ts'
import { stateFileName } from './states.ts'

/** Calls `take` when the user's file is new or has changed, and then leaves the data folder in need of an `init`. */
function whenChanged(theirs: string, dataFolder: string, take: (text: string) => void): void {
  const [text, record] = [readText(theirs), join(dataFolder, 'seeded', basename(theirs))]
  if (text === undefined || text === readText(record)) return
  take(text)
  rmSync(join(dataFolder, stateFileName), { force: true })
  writeText(record, text)
}

/** `manifest` is the text of their modules.json. */
function copyModules(theirs: string, ours: string, manifest: string): void {
  rmSync(ours, { recursive: true, force: true })
  const filter = (path: string): boolean => !/[\\/]\.git$/.test(path)
  // A copy of a link would let Terraform write to the user's own folder.
  cpSync(realpathSync(theirs), ours, { recursive: true, verbatimSymlinks: true, filter })
  // An absolute path would lead Terraform out of the mirror. It finds such a module again by itself.
  const { Modules = [] } = parseJson<{ Modules?: { Dir: string }[] }>(manifest, join(theirs, 'modules.json'))
  writeText(join(ours, 'modules.json'), JSON.stringify({ Modules: Modules.filter(({ Dir }) => !isAbsolute(Dir)) }))
}

/** Takes over the modules that the user's own `terraform init` downloaded, and the workspace that they selected. */
export function seedDataFolder(theirs: string, ours: string): void {
  whenChanged(join(theirs, 'modules', 'modules.json'), ours, (text) => {
    copyModules(join(theirs, 'modules'), join(ours, 'modules'), text)
  })
  whenChanged(join(theirs, 'environment'), ours, (text) => {
    writeText(join(ours, 'environment'), text)
  })
}

/** The private lock file follows the user's when that changes, and otherwise keeps what `init` wrote in the mirror. */
export function syncLockFile(terraformFolder: string, mirroredFolder: string, dataFolder: string): void {
  const [mirrored, kept] = [join(mirroredFolder, lockFileName), join(dataFolder, lockFileName)]
  let text = readText(mirrored) ?? readText(kept)
  whenChanged(join(terraformFolder, lockFileName), dataFolder, (theirs) => {
    text = theirs
  })
  if (text !== undefined) for (const path of [mirrored, kept]) writeText(path, text)
}

/** The user's folder of installed providers, when it has all that are needed, so that `init` works offline. */
export function theirProviderFolder(
  configuration: Configuration,
  theirDataFolder: string,
  isTofu: () => boolean,
): string | undefined {
  const folder = join(theirDataFolder, 'providers')
  const registry = (): string => (isTofu() ? 'registry.opentofu.org' : 'registry.terraform.io')
  const present = lockedProviders(join(configuration.root.folder, lockFileName))
    .filter(({ address, version }) => existsSync(join(folder, address, version)))
    .filter(({ address, source }) => source === address || address.startsWith(registry()))
    .map(({ source }) => source)
  const hasAll = providerSources(configuration).every((source) => present.includes(source))
  return configuration.complete && present.length > 0 && hasAll ? folder : undefined
}
