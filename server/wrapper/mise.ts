// mise trusts a configuration by its path and puts its tools first on PATH, so it needs care that the other version
// managers do not: tfenv, tenv and asdf find their version files through the mirror's links.
import { type SpawnSyncReturns, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { cacheFolder } from '../system/cache-folder.ts'
import { isFolder, isInside, linkOnce, parseJson, shortHash, writeText } from '../system/files.ts'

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

/** Whether mise has some version of a program, be it on PATH or not. It makes a shim for each that it installs. */
export function isInstalledByMise(name: string): boolean {
  const { MISE_SHIMS_DIR, MISE_DATA_DIR, XDG_DATA_HOME } = process.env
  const data = MISE_DATA_DIR || join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'mise')
  return existsSync(join(MISE_SHIMS_DIR || join(data, 'shims'), name))
}

/**
 * Keeps a folder of stand-ins ahead of the tools under `mise exec` and `mise run`, by one more file in a copy of mise's
 * system configuration. The folder must not be on PATH already, or mise leaves it where it is.
 */
export function miseVariables(standIns: string): Record<string, string> {
  const theirs = process.env.MISE_SYSTEM_CONFIG_DIR || process.env.MISE_SYSTEM_DIR || '/etc/mise'
  if (isInside(cacheFolder('mise'), theirs)) return {}
  const ours = cacheFolder('mise', shortHash(JSON.stringify([standIns, theirs])))
  writeText(join(ours, 'conf.d', 'fauxzure.toml'), `[env]\n_.path = [${JSON.stringify(standIns)}]\n`)
  for (const part of ['', 'conf.d'].filter((each) => isFolder(join(theirs, each)))) {
    for (const name of readdirSync(join(theirs, part))) linkOnce(resolve(theirs, part, name), join(ours, part, name))
  }
  return { MISE_SYSTEM_CONFIG_DIR: ours }
}
