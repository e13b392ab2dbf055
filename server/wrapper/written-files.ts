import { realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import { isFolder } from '../system/files.ts'
import { type Configuration, declarations, type Module } from '../terraform/configuration.ts'
import type { Block } from '../terraform/hcl/native.ts'

/** The blocks of the harmless providers that write to disk, with the argument that says where. */
export const pathArguments = new Map([
  ['resource local_file', 'filename'],
  ['resource local_sensitive_file', 'filename'],
  ['resource archive_file', 'output_path'],
  ['data archive_file', 'output_path'],
])
export const writingProviders = ['hashicorp/local', 'hashicorp/archive']

/** A file or folder, as far as an expression spells it out: `"${path.module}/out/${var.name}"` has `module` and `/out/`. */
export interface KnownPath {
  /** The attribute of `path` that it starts from. */
  base: string | undefined
  rest: string
}

export interface PathArgument {
  module: Module
  block: Block
  name: string
  expression: string
  /** True when the expression spells out the whole path. */
  isExact: boolean
  known: KnownPath[]
}

/** Where nothing is spelled out, the path is taken to lie in the root's or the module's folder. */
function readPath(expression: string): Pick<PathArgument, 'isExact' | 'known'> {
  const template = /^((?:(?:abspath|pathexpand|format)\(\s*)*)"(?:\$\{path\.(root|module)\})?([^"$%\\]*)(.*)/s
  const [, functions = '', base, text = '', after = ''] = expression.match(template) ?? []
  const isExact = /^"[\s)]*$/.test(after)
  const spelled = isExact ? text : text.replace(/[^/]*$/, '')
  const rest = functions.includes('pathexpand') ? spelled.replace(/^~(?=\/)/, homedir()) : spelled
  return { isExact, known: base || rest ? [{ base, rest }] : ['root', 'module'].map((base) => ({ base, rest: '' })) }
}

export function writingArguments(module: Module): PathArgument[] {
  return declarations(module, 'resource', 'data').flatMap((block) => {
    const name = pathArguments.get(`${block.type} ${block.labels[0]}`) ?? ''
    const expression = block.attributes.get(name)
    return expression === undefined ? [] : [{ module, block, name, expression, ...readPath(expression) }]
  })
}

/** A new file there harms nothing, so it is let through. */
export function temporaryFolders(): string[] {
  return [...new Set([tmpdir(), '/tmp'].filter(isFolder).flatMap((folder) => [folder, realpathSync(folder)]))]
}

export interface WrittenPath {
  block: Block
  /** The file, or the nearest folder that is known without evaluating anything. */
  path: string
  /** True when Terraform does not get there through the mirror, which therefore cannot contain it. */
  isOutside: boolean
}

function locate({ root }: Configuration, { module, block, known }: PathArgument): WrittenPath[] {
  return known.map(({ base, rest }) => {
    if (!base && isAbsolute(rest)) return { block, path: rest, isOutside: true }
    const from = base === 'module' ? module : root
    return { block, path: resolve(join(from.folder, rest)), isOutside: from.origin === 'linked' }
  })
}

/** What the text alone shows of where files go. It serves early refusals; write-guard.ts is what protects. */
export function writtenPaths(configuration: Configuration): WrittenPath[] {
  return configuration.modules.flatMap(writingArguments).flatMap((argument) => locate(configuration, argument))
}
