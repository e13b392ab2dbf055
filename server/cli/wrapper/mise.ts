// mise trusts a configuration by its path and puts its tools first on PATH, so it needs care that the other version
// managers do not: tfenv, tenv and asdf find their version files through the mirror's links.
import { type SpawnSyncReturns, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { UserError } from '../../common/user-error.ts'
import { cacheFolder } from '../cache-folder.ts'
import { isFolder, isInside, parseJson, shortHash, writeText } from '../files.ts'

export interface MiseChoice {
  /** Nothing when no version is chosen. The shim would then start the next program of that name on PATH. */
  path: string | undefined
  variables: Record<string, string>
}

export function isMiseShim(path: string): boolean {
  return basename(realpathSync(path)) === 'mise'
}

/** What a shim of mise would start in one of the user's folders, and with which variables. */
export function askMise(shim: string, name: string, folder: string): MiseChoice {
  const ask = (...args: string[]): SpawnSyncReturns<string> =>
    spawnSync(realpathSync(shim), args, { cwd: folder, encoding: 'utf8' })
  const environment = ask('env', '--json')
  if (environment.status !== 0) throw new UserError(environment.stderr.trim())
  const variables = parseJson<Record<string, string>>(environment.stdout, 'The answer of "mise env"')
  const chosen = ask('which', name)
  if (chosen.status === 0) return { path: chosen.stdout.trim(), variables }
  const missing = ask('ls', '--current', '--missing', '--json').stdout
  if (new RegExp(`${name}": \\[`).test(missing))
    throw new UserError(`The version of ${name} that mise chooses here is not installed. Run "mise install".`)
  return { path: undefined, variables }
}

function linkOnce(target: string, path: string): void {
  try {
    symlinkSync(target, path)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
  }
}

/**
 * Keeps a folder of stand-ins ahead of the tools under `mise exec` and `mise run`, by one more file in a copy of mise's
 * system configuration. The folder must not be on PATH already, or mise leaves it where it is.
 */
export function miseVariables(standIns: string): Record<string, string> {
  const { MISE_SYSTEM_CONFIG_DIR, MISE_SYSTEM_DIR, MISE_SYSTEM_CONFIG_FILE: onlyFile } = process.env
  const theirs = MISE_SYSTEM_CONFIG_DIR || MISE_SYSTEM_DIR || '/etc/mise'
  if (isInside(cacheFolder('mise'), theirs)) return {}
  const ours = cacheFolder('mise', shortHash(JSON.stringify([standIns, theirs, onlyFile])))
  writeText(join(ours, 'conf.d', 'fauxzure.toml'), `[env]\n_.path = [${JSON.stringify(standIns)}]\n`)
  if (onlyFile && existsSync(onlyFile)) linkOnce(realpathSync(onlyFile), join(ours, 'config.toml'))
  for (const part of onlyFile ? [] : ['', 'conf.d'].filter((each) => isFolder(join(theirs, each)))) {
    for (const name of readdirSync(join(theirs, part))) linkOnce(join(theirs, part, name), join(ours, part, name))
  }
  return { MISE_SYSTEM_CONFIG_DIR: ours, ...(onlyFile && { MISE_SYSTEM_CONFIG_FILE: '' }) }
}
