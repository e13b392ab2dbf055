import { basename } from 'node:path'
import { declarations, isOverrideFile, type Module } from '../terraform/configuration.ts'
import { type Block, quote } from '../terraform/hcl/native.ts'
import { type Allowances, mayWriteAnywhere } from './guards.ts'
import { mirrorTop } from './mirror.ts'
import { anyRemoteState, type PrivateStates, stateFileName } from './states.ts'
import { type PathArgument, temporaryFolders, writingArguments } from './written-files.ts'

const overrideSuffix = 'fauxzure_override.tf'
/** The link in the mirror through which Terraform reaches its private state. */
export const stateLink = '.fauxzure'
/** The folder beside the private state for files that have no place in the mirror. */
export const movedFiles = 'files'

/** Replaces any `backend` or `cloud` block. It never varies, so Terraform never offers to migrate anything. */
export const backendOverride = `terraform {
  backend "local" {
    path          = "${stateLink}/${stateFileName}"
    workspace_dir = "${stateLink}/workspaces"
  }
}
`

/** Terraform applies override files in the order of their names, and ours must have the last word. */
export function overrideFileName(module: Module): string {
  const theirs = module.blocks.map(({ file }) => basename(file)).filter(isOverrideFile)
  const last = theirs
    .filter((name) => !name.endsWith(overrideSuffix))
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .at(-1)
  return last ? `${last}_${overrideSuffix}` : overrideSuffix
}

/** A downloaded module holds our override file itself. */
function isTheirs({ file }: Block): boolean {
  return !file.endsWith(overrideSuffix)
}

export function remoteStatesOf(module: Module): Block[] {
  return declarations(module, 'data').filter((block) => block.labels[0] === 'terraform_remote_state' && isTheirs(block))
}

const quotePath = (path: string): string => quote(path.replaceAll('\\', '/'))

/** An HCL test of whether the data source's settings, `c`, hold one setting of a backend's location. */
function matches(type: string, name: string, value: string): string {
  if (name === 'workspace') return `try(c.workspaces.name, "") == ${quote(value)}`
  if (name === 'address')
    return `replace(try(c.address, ""), "/(\\\\/\\\\/)[^\\\\/]*@|\\\\?.*/", "$1") == ${quote(value)}`
  if (type !== 'local') return `try(c.${name}, "") == ${quote(value)}`
  return `replace(abspath(try(c.path, "${stateFileName}")), "/^.*${mirrorTop}/", "") == ${quotePath(value)}`
}

/** The settings are expressions that only Terraform can work out, so the choice of state is an expression too. */
function privateChoice(settings: Map<string, string>, states: PrivateStates): string {
  const candidates = states
    .list()
    .sort((a, b) => Object.keys(b.location).length - Object.keys(a.location).length)
    .map(({ type, location, folder }) => {
      const tests = Object.entries(location).map(([name, value]) => matches(type, name, value))
      return `b == ${quote(type)} && ${tests.join(' && ')} ? ${quotePath(folder)} : `
    })
  const config = `[for c in [\n${settings.get('config') ?? '{}'}\n] : ${candidates.join('')}""][0]`
  return `[for b in [\n${settings.get('backend') ?? '""'}\n] : ${config}][0]`
}

/** Points each `terraform_remote_state` of a module at a private state or at given outputs. */
export function remoteStateOverrides(module: Module, states: PrivateStates): string {
  const settingsByName = new Map<string, Map<string, string>>()
  for (const { labels, attributes } of remoteStatesOf(module)) {
    const name = labels[1] ?? ''
    settingsByName.set(name, new Map([...(settingsByName.get(name) ?? []), ...attributes]))
  }
  const blocks = [...settingsByName].map(([name, settings]) => {
    const named = states.givenFolder(name)
    const choice = named ? '""' : privateChoice(settings, states)
    const fallback = named ?? states.givenFolder(anyRemoteState) ?? `${stateLink}/none`
    const paths = `{ path = "\${f}/${stateFileName}", workspace_dir = "\${f}/workspaces" }`
    // Given outputs stand for every workspace.
    const workspace = settings.has('workspace')
      ? `workspace = (${choice} == "" ? "default" : (\n${settings.get('workspace')}\n))`
      : ''
    return `data "terraform_remote_state" ${quote(name)} {
  backend = "local"
  config  = [for f in [coalesce(${choice}, ${quotePath(fallback)})] : ${paths}][0]
  ${workspace}
}\n`
  })
  return blocks.join('')
}

/** An HCL test of whether the path `p` lies in a folder. */
function liesIn(folder: string): string {
  return `substr(abspath(p), 0, length(abspath(${folder})) + 1) == "\${abspath(${folder})}/"`
}

/** The path as it is, in the mirror or the temporary folder. Any other moves, so that what refers to the file finds it. */
function containedPath({ expression }: PathArgument): string {
  const tests = [`length(regexall("${mirrorTop}", abspath(p))) > 0`, ...temporaryFolders().map(quotePath).map(liesIn)]
  const moved = `"${stateLink}/${movedFiles}\${replace(abspath(p), "/^[A-Za-z]:/", "")}"`
  return `[for p in [\n${expression}\n] : ${tests.join(' || ')} ? p : ${moved}][0]`
}

/** Keeps the files of a module from leaving the mirror by a path that only Terraform can work out. */
export function writtenFileOverrides(module: Module, allowances: Allowances): string {
  const lastByHeading = new Map(
    writingArguments(module)
      .filter(({ block }) => isTheirs(block) && !mayWriteAnywhere(block, allowances))
      .map((argument) => [[argument.block.type, ...argument.block.labels.map(quote)].join(' '), argument]),
  )
  return [...lastByHeading]
    .filter(([, { isExact }]) => !isExact)
    .map(([heading, argument]) => `${heading} {\n  ${argument.name} = ${containedPath(argument)}\n}\n`)
    .join('')
}
