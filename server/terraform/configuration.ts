import { readdirSync, realpathSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { isFolder, isInside, readJson, readText } from '../system/files.ts'
import { parseHclJson } from './hcl/json.ts'
import { type Block, type Body, blocksOf, literal, parseHcl } from './hcl/native.ts'

export interface Module {
  /** The names of the module calls that lead here, joined by dots. Empty for the root. */
  key: string
  /** The folder as the caller's `source` spells it. */
  calledFolder: string
  /** The same folder with links resolved. */
  folder: string
  /** How Terraform gets here: by relative paths alone, in its data folder, or through a link to an absolute path. */
  origin: 'relative' | 'downloaded' | 'linked'
  /** The blocks of ordinary files, then those of override files. */
  blocks: Block[]
  /** The .tofu files under Terraform, and under OpenTofu the .tf files whose place they take. */
  ignoredFiles: string[]
}

export interface Configuration {
  root: Module
  /** The root and every module call below it that is local or already downloaded. */
  modules: Module[]
  /** False while a module has yet to be downloaded. */
  complete: boolean
}

interface LoadOptions {
  /** Terraform's data folder, which lists the downloaded modules. */
  dataFolder?: string
  /** Also read the test files of the root and of this folder below it, and the modules that they call. */
  testFolder?: string | undefined
  /** Asked only where it matters, since the answer may take a process. */
  isTofu?: () => boolean
}

/** The key under which the blocks of test files are listed. No module call can have it. */
export const testFilesKey = '(tests)'
/** Deeper than any real configuration: only a module that calls itself gets here, and Terraform refuses that. */
const maxModuleDepth = 32
const moduleFile = /^[^.].*\.(tf|tofu)(\.json)?$/
const tofuEnding = /\.tofu(?=(\.json|test\.hcl|test\.json)?$)/
const testFile = /^[^.].*\.((tf|tofu)test|tfquery)\.(hcl|json)$/

export function isOverrideFile(name: string): boolean {
  return /(^|[_\\/])override\.(tf|tofu)(\.json)?$/.test(name)
}

export function parseFile(path: string): Body {
  const shownPath = relative(process.cwd(), path)
  return (path.endsWith('.json') ? parseHclJson : parseHcl)(readText(path) ?? '', shownPath)
}

function readFolder(folder: string, pattern: RegExp, isTofu: () => boolean): Pick<Module, 'blocks' | 'ignoredFiles'> {
  const names = (isFolder(folder) ? readdirSync(folder).sort() : []).filter(
    (name) => pattern.test(name) && !isFolder(join(folder, name)),
  )
  const tofuFiles = names.filter((name) => tofuEnding.test(name))
  const ignored = tofuFiles.map((name) => (isTofu() ? name.replace(tofuEnding, '.tf') : name))
  const blocks = names
    .filter((name) => !ignored.includes(name))
    .sort((a, b) => Number(isOverrideFile(a)) - Number(isOverrideFile(b)))
    .flatMap((name) => parseFile(join(folder, name)).blocks)
  return { blocks, ignoredFiles: ignored.map((name) => join(folder, name)) }
}

/** Where `terraform init` put each module, by key. It writes the paths as seen from the root. */
function installedModules(root: string, dataFolder: string): Map<string, string> {
  const manifest = readJson<{ Modules?: { Key: string; Dir: string }[] }>(join(dataFolder, 'modules', 'modules.json'))
  const locate = (path: string): string =>
    /^\.terraform[\\/]/.test(path) ? join(dataFolder, path.slice('.terraform'.length)) : resolve(root, path)
  return new Map(manifest?.Modules?.map(({ Key, Dir }) => [Key, locate(Dir)]))
}

/** Reads the structure of a configuration and of the modules that it calls, without running Terraform. */
export function loadConfiguration(rootFolder: string, options: LoadOptions = {}): Configuration {
  const { dataFolder = join(rootFolder, '.terraform'), isTofu = (): boolean => false } = options
  const installed = installedModules(rootFolder, dataFolder)
  const filesByFolder = new Map<string, ReturnType<typeof readFolder>>()
  const modules: Module[] = []
  let complete = true

  function call(caller: Module, block: Block, key: string, callers: string[]): void {
    const source = block.attributes.get('source')
    if (source === undefined) return
    const path = literal(source)?.replaceAll('\\', '/') ?? ''
    const isRelative = /^\.\.?\//.test(path)
    const folder = isRelative ? resolve(caller.folder, path) : installed.get(key)
    if (folder && isFolder(folder)) visit(folder, key, isRelative && caller.origin === 'relative', callers)
    else complete = false
  }

  function originOf(folder: string): Module['origin'] {
    return isInside(realpathSync(dataFolder), folder) ? 'downloaded' : 'linked'
  }

  function visit(calledFolder: string, key: string, isRelative: boolean, callers: string[]): Module {
    const folder = realpathSync(calledFolder)
    const files = filesByFolder.get(folder) ?? readFolder(folder, moduleFile, isTofu)
    filesByFolder.set(folder, files)
    const module: Module = { key, calledFolder, folder, origin: isRelative ? 'relative' : originOf(folder), ...files }
    modules.push(module)
    if (callers.includes(folder) || callers.length > maxModuleDepth) return module
    for (const block of blocksOf(module, 'module')) {
      call(module, block, [key, block.labels[0]].filter(Boolean).join('.'), [...callers, folder])
    }
    return module
  }

  const root = visit(rootFolder, '', true, [])
  if (options.testFolder !== undefined) {
    const folders = new Set([root.folder, resolve(root.folder, options.testFolder)])
    const tests = [...folders].flatMap((folder) => readFolder(folder, testFile, isTofu).blocks)
    modules.push({ ...root, key: testFilesKey, blocks: [...blocksOf(root, 'terraform'), ...tests] })
    for (const run of blocksOf({ blocks: tests }, 'run')) {
      // Terraform's key is "test.", the file's path without its ending, and the run's name.
      const stem = relative(root.folder, resolve(run.file)).replace(/\.\w+\.\w+$/, '')
      const key = `test.${stem.replace(/[\\/]/g, '.')}.${run.labels[0]}`
      for (const block of blocksOf(run, 'module')) call(root, block, key, [])
    }
  }
  return { root, modules, complete }
}

/** "main.tf:12", as seen from the working folder. */
export function placeOf(block: Block): string {
  return block.line ? `${block.file}:${block.line}` : block.file
}

/** The blocks of some types in a module, including the data sources that sit inside `check` blocks. */
export function declarations(module: Module, ...types: string[]): Block[] {
  return [module, ...blocksOf(module, 'check')].flatMap((body) => blocksOf(body, ...types))
}
