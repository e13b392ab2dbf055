import { realpathSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { quote } from 'shlex'
import { createStateFolder, unusableStateFolder } from '../arm/store/state-folder.ts'
import { packagePath } from '../package-files.ts'
import { cacheFolder } from '../system/cache-folder.ts'
import { shortHash, writeText } from '../system/files.ts'
import { isInstalledByMise, miseVariables } from './mise.ts'
import { azureCli, isInstalled, programNames, shimMarker, withoutStandIns } from './programs.ts'
import {
  blockingFlag,
  blockingVariables,
  encodeSettings,
  nodeOptionsVariable,
  settingsVariable,
  theirDataFolder,
  type WrapperSettings,
} from './settings.ts'
import { stateFileName } from './states.ts'

function shimCommand(): string[] {
  if (!import.meta.url.endsWith('.ts')) return [process.execPath, packagePath('dist/terraform-shim.cjs')]
  return [process.execPath, `--import=${import.meta.resolve('tsx')}`, packagePath('server/wrapper/shim.ts')]
}

/** Stands in only for programs that are installed, so that a script which looks for tofu first is not misled. */
function standInNames(isThere: (name: string) => boolean): string[] {
  const installed = programNames.filter(isThere)
  return [...(installed.length > 0 ? installed : programNames), ...[azureCli].filter(isThere)]
}

function writeShims(names: readonly string[], kind = 'shims'): string {
  const command = shimCommand()
  const folder = cacheFolder(kind, shortHash(JSON.stringify([command, names])))
  writeText(join(folder, shimMarker), '')
  // Node would spend most of its start-up on reading the CA bundle, which the wrapper has no use for.
  const quickStart = `export ${nodeOptionsVariable}="$NODE_OPTIONS"; unset NODE_EXTRA_CA_CERTS NODE_OPTIONS`
  for (const name of names) {
    const script = `#!/bin/sh\n${quickStart}\nexec ${command.map(quote).join(' ')} ${name} "$@"\n`
    if (process.platform === 'win32') writeText(join(folder, `${name}.cmd`), `@"${command.join('" "')}" ${name} %*\r\n`)
    else writeText(join(folder, name), script, 0o755)
  }
  return folder
}

/** Makes Fauxzure's state folder, which ignores itself in git, and returns its real path. */
export function ensureStateDir(path: string): string {
  try {
    for (const folder of [path, join(path, 'terraform')]) createStateFolder(folder)
  } catch (error) {
    throw unusableStateFolder(path, error)
  }
  return realpathSync(path)
}

/** The variables that send calls of terraform and tofu through the wrapper, and stop those that go round it. */
export function wrapperVariables(given: Omit<WrapperSettings, 'blockedDataFolder'>): Record<string, string> {
  const shimFolder = writeShims(standInNames(isInstalled))
  // Terraform reads this file before it opens any backend, and gives up when it cannot.
  const blockedDataFolder = cacheFolder('call-terraform-by-name-not-by-path')
  writeText(join(blockedDataFolder, stateFileName), 'Under Fauxzure, call terraform by its name and not by a path.\n')
  const settings: WrapperSettings = { ...given, blockedDataFolder, theirDataFolder: theirDataFolder() }
  const isThereUnderMise = (name: string): boolean => isInstalled(name) || isInstalledByMise(name)
  const hasMise = process.platform !== 'win32' && isInstalled('mise')
  return {
    PATH: [shimFolder, withoutStandIns(process.env.PATH)].join(delimiter),
    ...(hasMise && miseVariables(writeShims(standInNames(isThereUnderMise), 'mise-shims'))),
    ...blockingVariables(blockingFlag),
    TF_DATA_DIR: blockedDataFolder,
    [settingsVariable]: encodeSettings(settings),
  }
}
