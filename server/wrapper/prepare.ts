import { spawnSync } from 'node:child_process'
import { join, relative, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { applyChanges, imposing } from '../edge/environment-changes.ts'
import { notify } from '../system/messages.ts'
import {
  formatFlag,
  formatInvocation,
  hasFlag,
  type Invocation,
  parseInvocation,
  valuesOf,
  variableFlags,
} from '../terraform/arguments.ts'
import type { Configuration } from '../terraform/configuration.ts'
import { goRuntimeVariables } from '../terraform/go-runtime.ts'
import { environmentFor, handedBack, type Starter } from '../terraform/hand-over.ts'
import { locationFromFlags } from './backend.ts'
import { decryptStates, encryptedStates } from './encryption.ts'
import { type Allowances, guardProviders, guardSideEffects } from './guards.ts'
import { redirectPaths } from './paths.ts'
import { PrivateFolder } from './private-folder.ts'
import { azureCli, notInstalled, Program } from './programs.ts'
import { blockingFlag, isGuardVariable, theirDataFolder, type WrapperSettings } from './settings.ts'
import { stateFileName } from './states.ts'

/** A call that runs in a mirror. */
export interface MirroredCall {
  place: PrivateFolder
  configuration: Configuration
  /** As the user gave it, with their own paths. */
  asked: Invocation
  configuresProviders: boolean
  stateFile: string
  /** The private plan that the command applies. */
  savedPlan: string | undefined
  /** Reads the configuration again, with the modules that the command has brought. */
  reload(): Configuration
}

/** How to start the real program. */
export interface Launch extends Starter {
  args: string[]
  cwd: string
  mirrored?: MirroredCall
}

/** These touch neither state nor providers, and `fmt` is meant to change the user's own files. */
const runsInPlace = /^(|version|fmt|login|logout|metadata.*)$/
const downloads = /^(init|get|providers (lock|mirror))$/
/** These configure no provider. Any other command is guarded, including those of Terraform versions to come. */
const configuresNoProvider =
  /^(init|get|validate|output|show|graph|modules|(un)?taint|force-unlock|(state|workspace|env|providers)\b.*)$/
const readsTests = /^(init|get|test|query)$/
const appliesNothing = /^(plan|refresh|import|console|query)$/
const migrationFlags = ['migrate-state', 'force-copy']
const backendFlags = new Set([...migrationFlags, 'backend-config', 'reconfigure', 'ignore-remote-version'])

function refuseUnsafe(invocation: Invocation): void {
  if (/^(stacks|rpcapi)\b/.test(invocation.command) || hasFlag(invocation, 'cloud-run')) {
    throw new UserError('This command works outside the reach of Fauxzure, on real state and real Azure.')
  }
  if (hasFlag(invocation, 'from-module')) {
    throw new UserError('init -from-module writes to your folder. Run it without Fauxzure.')
  }
}

/** The real backend's settings choose among private states, and never reach Terraform. */
function privateInit(invocation: Invocation, place: PrivateFolder, configuration: Configuration): Invocation {
  const values = valuesOf(invocation, 'backend-config')
  const replaced = values.length > 0 || hasFlag(invocation, 'reconfigure')
  const fromFlags = replaced ? locationFromFlags(values, place.folder) : undefined
  place.chooseBackend(configuration, fromFlags, hasFlag(invocation, ...migrationFlags))
  const offline = hasFlag(invocation, 'upgrade', 'plugin-dir') ? [] : place.offlineFlags(configuration)
  const kept = invocation.flags.filter(({ name }) => !backendFlags.has(name))
  return { ...invocation, flags: [...kept, ...parseInvocation(['init', ...offline], {}).flags] }
}

/** The user has run their own `init`, if any, so nothing tells them that the private folder needs one too. */
function initialiseQuietly(
  place: PrivateFolder,
  configuration: Configuration,
  launch: Launch,
  settings: WrapperSettings,
): void {
  notify('Initialising a private copy of this folder.')
  place.chooseBackend(configuration, undefined, false)
  const args = ['init', '-input=false', ...place.offlineFlags(configuration)]
  const env = { ...environmentFor(launch, args, place.mirrored), ...settings.download }
  const { status } = spawnSync(launch.program, args, {
    cwd: place.mirrored,
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  if (status !== 0) throw new UserError(`Initialising failed. Run "init" under Fauxzure with the flags that it needs.`)
}

function guard(invocation: Invocation, configuration: Configuration, allowances: Allowances): void {
  if (configuresNoProvider.test(invocation.command)) return
  guardProviders(configuration, allowances)
  // A saved plan carries its provisioners with it, whatever the folder holds by the time it is applied.
  if (!appliesNothing.test(invocation.command) || hasFlag(invocation, 'out'))
    guardSideEffects(configuration, allowances)
}

function loadGuarded(invocation: Invocation, place: PrivateFolder, allowances: Allowances): Configuration {
  const testFolder = valuesOf(invocation, 'test-directory').at(-1) ?? 'tests'
  const configuration = place.load(readsTests.test(invocation.command) ? testFolder : undefined)
  guard(invocation, configuration, allowances)
  return configuration
}

/** Version 0.1.0 let OpenTofu encrypt a private state. The user's key providers open it one last time. */
function openEncryptedStates(
  place: PrivateFolder,
  configuration: Configuration,
  asked: Invocation,
  launch: Launch,
): void {
  const states = encryptedStates(place.stateFolder(configuration))
  if (states.size === 0) return
  place.sync(configuration, [], true)
  const env = { ...launch.env, TF_ENCRYPTION: process.env.TF_ENCRYPTION }
  decryptStates(states, { ...launch, env }, place.mirrored, variableFlags(asked).map(formatFlag))
}

/** Moves a launch into the mirror, which it brings up to date and initialises first. */
function intoMirror(launch: Launch, program: Program, asked: Invocation, settings: WrapperSettings): Launch {
  const { command } = asked
  const { cwd } = launch
  const place = new PrivateFolder({
    folder: resolve(asked.chdir ?? '.'),
    stateDir: settings.stateDir,
    allowances: settings,
    program,
    theirDataFolder: theirDataFolder(),
  })
  const reload = (): Configuration => loadGuarded(asked, place, settings)
  let configuration = reload()
  const invocation = command === 'init' ? privateInit(asked, place, configuration) : asked
  const selecting = /^(workspace|env) select$/.test(command) ? asked.operands[0] : undefined
  const workspaceFolder = /^(workspace|env) new$/.test(command)
    ? ''
    : place.provideWorkspace(configuration, selecting ?? process.env.TF_WORKSPACE)
  openEncryptedStates(place, configuration, asked, launch)
  place.sync(configuration, [cwd])
  const isDownload = downloads.test(command)
  if (!isDownload && !place.isInitialised(configuration)) {
    initialiseQuietly(place, configuration, launch, settings)
    configuration = reload()
    place.recordInitialised(configuration)
    place.sync(configuration, [cwd])
  }
  const redirected = redirectPaths(invocation, place, place.backend(configuration))
  const [named] = ['state-out', 'state'].flatMap((flag) => valuesOf(redirected, flag).slice(-1))
  return {
    ...launch,
    args: formatInvocation({ ...redirected, chdir: relative(cwd, place.folder) }),
    cwd: place.mirror.pathOf(cwd),
    env: { ...launch.env, ...(isDownload && settings.download) },
    mirrored: {
      place,
      configuration,
      asked,
      configuresProviders: !configuresNoProvider.test(command),
      stateFile: named ?? join(workspaceFolder, stateFileName),
      savedPlan: redirected.operands[0],
      reload,
    },
  }
}

/** The environment as `run` or `env` made it, whatever a script has set since. */
function imposedEnvironment({ imposed }: WrapperSettings): NodeJS.ProcessEnv {
  return applyChanges(process.env, imposing(imposed, process.env))
}

function guardedLaunch(plain: Launch, program: Program, settings: WrapperSettings): Launch {
  const invocation = parseInvocation(plain.args, process.env)
  invocation.flags = invocation.flags.filter((flag) => flag.name !== blockingFlag)
  const unset = Object.keys(process.env).filter(isGuardVariable)
  const env = applyChanges(imposedEnvironment(settings), { set: goRuntimeVariables(process.env), unset })
  const launch = { ...plain, args: formatInvocation(invocation), env }
  if (runsInPlace.test(invocation.command) || hasFlag(invocation, 'help', 'h', 'version', 'v')) {
    // A version manager downloads a missing Terraform at the first call, which is often this one.
    const download = /^log/.test(invocation.command) ? {} : settings.download
    return { ...launch, env: { ...env, ...download, TF_DATA_DIR: settings.blockedDataFolder } }
  }
  refuseUnsafe(invocation)
  if (env.TF_LOG_PATH) env.TF_LOG_PATH = resolve(env.TF_LOG_PATH)
  return intoMirror(launch, program, invocation, settings)
}

/** Turns a call of terraform, tofu or az into one that can reach neither Azure nor the real state, or refuses it. */
export function prepareLaunch(name: string, args: readonly string[], settings: WrapperSettings): Launch {
  const earlier = handedBack(args)
  const folder = earlier?.folder ?? process.cwd()
  const program = Program.find(name, folder, earlier?.passed)
  if (!program) throw notInstalled(name)
  Object.assign(process.env, program.variables)
  const handOver = { folder, passed: [...(earlier?.passed ?? []), program.path] }
  const plain = { program: program.path, args: [...args], cwd: process.cwd(), env: process.env, handOver }
  if (earlier) return plain
  return name === azureCli ? { ...plain, env: imposedEnvironment(settings) } : guardedLaunch(plain, program, settings)
}
