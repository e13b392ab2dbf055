import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { isFolder, linkFolder } from '../system/files.ts'
import { autoVariableFile } from '../terraform/sensitive.ts'
import { type Inputs, inputsInTree } from './variables.ts'

function git(folder: string, args: string[], env: NodeJS.ProcessEnv = {}): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: folder, env: { ...process.env, ...env }, encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

/** The folder that `--from` means: one that exists, or `folder` as it was at a git reference, written below `home`. */
export function oldVersion(
  from: string,
  folder: string,
  inputs: Inputs,
  home: string,
): { folder: string; inputs: Inputs } {
  if (isFolder(from)) return { folder: from, inputs: inputsInTree(inputs, folder, realpathSync(from)) }
  const top = git(folder, ['rev-parse', '--show-toplevel'])
  const tree = top && git(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${from}^{tree}`])
  if (!top || !tree) {
    const advice = top ? ' In a shallow clone, fetch it first.' : ''
    throw new UserError(`--from ${from} is neither a folder nor a git reference of the folder being checked.${advice}`)
  }

  // With an index of its own, the checkout leaves the user's repository as it is.
  const oldTop = join(home, 'from')
  const env = { GIT_INDEX_FILE: join(home, 'from.index') }
  const settings = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false', '-c', `core.hooksPath=${home}`]
  mkdirSync(oldTop)
  for (const args of [
    ['read-tree', tree],
    ['checkout-index', '--all', `--prefix=${oldTop}${sep}`],
  ]) {
    if (git(top, [...settings, ...args], env) === undefined) throw new UserError(`git could not check out ${from}.`)
  }
  const oldFolder = join(oldTop, relative(top, folder))
  if (!isFolder(oldFolder)) throw new UserError(`${relative(top, folder)} does not exist at ${from}.`)

  // Files that git never tracked, as is usual for variables, hold for the old version too.
  const untracked = (name: string): boolean => !git(folder, ['ls-files', '--', name])
  for (const name of readdirSync(folder).filter((each) => autoVariableFile.test(each))) {
    if (!existsSync(join(oldFolder, name)) && untracked(name))
      cpSync(join(folder, name), join(oldFolder, name), { dereference: true })
  }
  // The user's providers and modules are only read.
  if (isFolder(join(folder, '.terraform')) && !existsSync(join(oldFolder, '.terraform'))) {
    linkFolder(join(folder, '.terraform'), join(oldFolder, '.terraform'))
  }
  return { folder: oldFolder, inputs: inputsInTree(inputs, top, oldTop) }
}
