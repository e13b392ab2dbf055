import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { basename, delimiter, dirname, join, resolve } from 'node:path'
import which from 'which'
import { UserError } from '../common/user-error.ts'
import { askMise, isMiseShim } from './mise.ts'

/** A file of this name marks a folder of stand-ins. */
export const shimMarker = 'fauxzure-shims'
export const programNames = ['terraform', 'tofu'] as const
export const azureCli = 'az'

const installPages: Record<string, string> = {
  terraform: 'https://developer.hashicorp.com/terraform/install',
  tofu: 'https://opentofu.org/docs/intro/install',
}

function holdsStandIns(folder: string): boolean {
  return existsSync(join(folder, shimMarker))
}

export function withoutStandIns(path = ''): string {
  return path
    .split(delimiter)
    .filter((folder) => !holdsStandIns(folder))
    .join(delimiter)
}

/** The programs of that name on PATH, other than our stand-ins. */
export function programsNamed(name: string): string[] {
  const found = which.sync(name, { all: true, nothrow: true }) ?? []
  return found.filter((path) => !holdsStandIns(dirname(path))).map((path) => resolve(path))
}

export function isInstalled(name: string): boolean {
  return programsNamed(name).length > 0
}

export function notInstalled(name: string): UserError {
  const other = programNames.find((each) => each !== name && isInstalled(each))
  const advice = installPages[name] ? ` Install it from ${installPages[name]}${other ? `, or use ${other}` : ''}.` : ''
  return new UserError(`${name} was not found on PATH.${advice}`)
}

/** Terraform, OpenTofu or the Azure CLI, or a version manager's script that starts it. */
export class Program {
  private isOpenTofu: boolean | undefined

  /** `variables` are those that the user's version manager would have given it in `folder`. */
  constructor(
    readonly path: string,
    private readonly folder: string,
    readonly variables: Record<string, string> = {},
  ) {}

  /** The program that a name means in one of the user's folders. `passed` are those that led back to the stand-in. */
  static find(name: string, folder: string, passed: readonly string[] = []): Program | undefined {
    let variables: Record<string, string> = {}
    for (const candidate of programsNamed(name)) {
      const chosen = isMiseShim(candidate) ? askMise(candidate, name, folder) : { path: candidate, variables }
      variables = chosen.variables
      if (chosen.path && !passed.includes(chosen.path)) return new Program(chosen.path, folder, variables)
    }
    return undefined
  }

  /** Asks the program unless its name says so, since "terraform" is often made to start OpenTofu. */
  isTofu(): boolean {
    const env = { ...process.env, PATH: withoutStandIns(process.env.PATH), TF_CLI_ARGS: '', TF_REATTACH_PROVIDERS: '' }
    this.isOpenTofu ??=
      basename(this.path).startsWith('tofu') ||
      /^OpenTofu /m.test(String(spawnSync(this.path, ['-version'], { cwd: this.folder, env }).stdout))
    return this.isOpenTofu
  }
}
