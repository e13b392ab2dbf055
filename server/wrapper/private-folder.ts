import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { cacheFolder } from '../system/cache-folder.ts'
import { isFolder, readJson, readText, shortHash, writeText } from '../system/files.ts'
import {
  type Configuration,
  loadConfiguration,
  type Module,
  placeOf,
  testFilesKey,
} from '../terraform/configuration.ts'
import { lockFileName } from '../terraform/providers/installed.ts'
import { providerSources, providerUses } from '../terraform/providers.ts'
import { type Backend, backendOf } from './backend.ts'
import { withoutEncryption } from './encryption.ts'
import { type Allowances, guardState } from './guards.ts'
import { type Addition, Mirror } from './mirror.ts'
import {
  backendOverride,
  overrideFileName,
  remoteStateOverrides,
  remoteStatesOf,
  stateLink,
  writtenFileOverrides,
} from './overrides.ts'
import type { Program } from './programs.ts'
import { seedDataFolder, syncLockFile, theirProviderFolder } from './seeding.ts'
import { isWorkspaceName, PrivateStates, stateFileName, workspaceFolder } from './states.ts'

export interface PrivateFolderOptions {
  /** The user's Terraform folder. */
  folder: string
  /** Fauxzure's state folder. */
  stateDir: string
  allowances: Allowances
  program: Program
  /** The user's TF_DATA_DIR. */
  theirDataFolder?: string | undefined
  /** Where the mirror goes. By default that is the user's cache, so that no tool finds its links in the project. */
  mirrorHome?: string
  /** Where the Terraform state goes, instead of the place that stands in for its backend. */
  stateFolder?: string | undefined
}

/** What the last `init` chose. */
interface BackendChoice {
  fromFlags: Record<string, string>
  backend?: Backend
}

const requirementsFile = 'requirements.json'

function requirementsOf(configuration: Configuration): string[] {
  return [...new Set(providerUses(configuration).map(({ source, constraint = '' }) => `${source} ${constraint}`))]
}

/** Removes the mirrors of state folders that no longer exist, then records whose this one is. */
function claimCachedMirror(home: string, dataFolder: string): void {
  if (existsSync(home) && existsSync(dataFolder)) return
  mkdirSync(cacheFolder('mirrors'), { recursive: true })
  for (const name of readdirSync(cacheFolder('mirrors'))) {
    const owner = readText(cacheFolder('mirrors', name, 'owner'))
    if (owner && !existsSync(owner)) rmSync(cacheFolder('mirrors', name), { recursive: true, force: true })
  }
  mkdirSync(dataFolder, { recursive: true })
  writeText(join(home, 'owner'), dataFolder)
}

/** A user's Terraform folder as Terraform sees it under Fauxzure: a mirror with its own data, lock file and state. */
export class PrivateFolder {
  readonly folder: string
  readonly dataFolder: string
  readonly states: PrivateStates
  readonly mirror: Mirror
  private readonly theirDataFolder: string
  private readonly isTofu = (): boolean => this.options.program.isTofu()

  constructor(private readonly options: PrivateFolderOptions) {
    if (!isFolder(options.folder)) throw new UserError(`There is no folder ${options.folder}.`)
    this.folder = realpathSync(options.folder)
    this.theirDataFolder = resolve(this.folder, options.theirDataFolder || '.terraform')
    const key = shortHash(
      [this.folder, this.theirDataFolder].map((path) => relative(options.stateDir, path)).join('\n'),
    )
    this.dataFolder = join(options.stateDir, 'terraform', 'data', key)
    this.states = new PrivateStates(options.stateDir)

    const home = options.mirrorHome ?? cacheFolder('mirrors', shortHash(this.dataFolder))
    if (!options.mirrorHome) claimCachedMirror(home, this.dataFolder)
    mkdirSync(this.dataFolder, { recursive: true })
    this.mirror = new Mirror(home)
    if (!options.theirDataFolder) seedDataFolder(this.theirDataFolder, this.dataFolder)
  }

  /** The folder to run Terraform in. */
  get mirrored(): string {
    return this.mirror.pathOf(this.folder)
  }

  get allowances(): Allowances {
    return this.options.allowances
  }

  load(testFolder?: string): Configuration {
    return loadConfiguration(this.folder, { dataFolder: this.dataFolder, testFolder, isTofu: this.isTofu })
  }

  backend({ root }: Configuration): Backend {
    return backendOf(root, this.backendChoice().fromFlags)
  }

  stateFolder(configuration: Configuration): string {
    return this.options.stateFolder ?? this.states.register(this.folder, this.backend(configuration))
  }

  /** Records what `init` was told about the backend. When migrating, the private state moves as the real one would. */
  chooseBackend({ root }: Configuration, fromFlags: Record<string, string> | undefined, migrate: boolean): void {
    const previous = this.backendChoice()
    const choice = { fromFlags: fromFlags ?? previous.fromFlags }
    const backend = backendOf(root, choice.fromFlags)
    const [from, to] = [previous.backend ?? backend, backend].map((each) => this.states.folderFor(this.folder, each))
    if (migrate && from && to && existsSync(from) && !existsSync(to)) renameSync(from, to)
    writeText(join(this.dataFolder, 'backend-choice.json'), JSON.stringify({ ...choice, backend }))
  }

  /** Brings the mirror up to date. `alsoFolders` must be real folders in it, as the configuration's own are. */
  sync(configuration: Configuration, alsoFolders: string[] = [], keepEncryption = false): void {
    guardState(configuration)
    const stateFolder = this.stateFolder(configuration)
    mkdirSync(stateFolder, { recursive: true })
    const additions = new Map<string, Addition>([
      [join(this.folder, '.terraform'), { linkTo: this.dataFolder }],
      [join(this.folder, stateLink), { linkTo: stateFolder }],
      ...(keepEncryption ? [] : withoutEncryption(configuration.root)),
    ])
    const modules = configuration.modules.filter(({ key }) => key !== testFilesKey)
    for (const module of modules) {
      const [path, text] = [join(module.folder, overrideFileName(module)), this.overridesOf(module)]
      if (module.origin !== 'downloaded') {
        if (text) additions.set(path, { text })
      } else if (text) writeText(path, text)
      else rmSync(path, { force: true })
    }
    const own = modules.filter(({ origin }) => origin !== 'downloaded')
    // The guards have not read these, so no program may.
    for (const path of own.flatMap(({ ignoredFiles }) => ignoredFiles)) additions.set(path, 'nothing')
    this.mirror.sync({ folders: [...alsoFolders, ...own.map(({ calledFolder }) => calledFolder)], additions })
    syncLockFile(this.folder, this.mirrored, this.dataFolder)
  }

  /** False also when other providers are asked for now, which Terraform does not notice of those that we run for it. */
  isInitialised(configuration: Configuration): boolean {
    const locked = existsSync(join(this.dataFolder, lockFileName)) || providerSources(configuration).length === 0
    const recorded = new Set(readJson<string[]>(join(this.dataFolder, requirementsFile)))
    const isSame = requirementsOf(configuration).every((requirement) => recorded.has(requirement))
    return locked && isSame && existsSync(join(this.dataFolder, stateFileName))
  }

  /** Call after an `init` that succeeded. */
  recordInitialised(configuration: Configuration): void {
    writeText(join(this.dataFolder, requirementsFile), JSON.stringify(requirementsOf(configuration)))
  }

  /** The flags with which `init` takes providers from the user's `.terraform`, where that has them all. */
  offlineFlags(configuration: Configuration): string[] {
    const folder = theirProviderFolder(configuration, this.theirDataFolder, this.isTofu)
    return folder ? [`-plugin-dir=${folder}`] : []
  }

  selectedWorkspace(): string {
    return readText(join(this.dataFolder, 'environment'))?.trim() || 'default'
  }

  /** Makes sure of a workspace, since the real backend may well have it. By default, the selected one. */
  provideWorkspace(configuration: Configuration, chosen: string | undefined): string {
    const name = chosen || this.selectedWorkspace()
    const folder = workspaceFolder(this.stateFolder(configuration), isWorkspaceName(name) ? name : 'default')
    mkdirSync(folder, { recursive: true })
    return folder
  }

  private overridesOf(module: Module): string {
    const [remoteState] = remoteStatesOf(module)
    if (remoteState && module.origin === 'linked') {
      throw new UserError(`${placeOf(remoteState)}: this could read real state. Call its module by a relative path.`)
    }
    return [
      module.folder === this.folder ? backendOverride : '',
      remoteStateOverrides(module, this.states),
      writtenFileOverrides(module, this.allowances),
    ].join('')
  }

  private backendChoice(): BackendChoice {
    return readJson(join(this.dataFolder, 'backend-choice.json')) ?? { fromFlags: {} }
  }
}
