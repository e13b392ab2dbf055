import { split } from 'shlex'
import { UserError } from '../common/user-error.ts'

export interface Flag {
  name: string
  value?: string | undefined
}

/** A Terraform command line, taken apart. */
export interface Invocation {
  chdir: string | undefined
  /** Such as "plan" or "state list". Empty when there is none. */
  command: string
  flags: Flag[]
  operands: string[]
}

const commandsWithSubcommands = new Set(['state', 'workspace', 'env', 'providers', 'metadata', 'stacks'])

/** The flags whose value may be the next word, as in `-var a=1`. */
const flagsWithValue = new Set(
  `backend-config backup backup-out cloud-run config deprecation exclude exclude-file filter from-module fs-mirror
  generate-config-out id invoke json-into junit-xml lock-timeout lockfile module-depth net-mirror out parallelism plan
  platform plugin-dir provider replace state state-out target target-file test-directory type var var-file`.split(
    /\s+/,
  ),
)

function wordsOf(env: NodeJS.ProcessEnv, name: string): string[] {
  try {
    return split(env[name] ?? '')
  } catch {
    throw new UserError(`${name} has a quote that is never closed.`)
  }
}

/** Reads the words as Terraform will, with those of TF_CLI_ARGS and TF_CLI_ARGS_command merged in. */
export function parseInvocation(args: readonly string[], env: NodeJS.ProcessEnv): Invocation {
  const commandAt = args.findIndex((word) => word !== '' && !word.startsWith('-'))
  const leading = commandAt < 0 ? args : args.slice(0, commandAt)
  const rest = commandAt < 0 ? [] : args.slice(commandAt)
  const hasSubcommand = commandsWithSubcommands.has(rest[0] ?? '') && /^[a-z]/.test(rest[1] ?? '')
  const command = rest.splice(0, hasSubcommand ? 2 : 1).join(' ')
  const words = [
    ...leading.filter((word) => !word.startsWith('-chdir=')),
    ...(command ? wordsOf(env, `TF_CLI_ARGS_${command.replace(/[ -]/g, '_')}`) : []),
    ...(command ? wordsOf(env, 'TF_CLI_ARGS') : []),
    ...rest,
  ]

  const flags: Flag[] = []
  const operands: string[] = []
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name, value] = word.match(/^--?([^-=][^=]*)(?:=(.*))?$/s) ?? []
    if (word === '--') operands.push(...words.splice(0))
    else if (name === undefined) operands.push(word)
    else flags.push({ name, value: value ?? (flagsWithValue.has(name) ? words.shift() : undefined) })
  }
  const chdir = leading.find((word) => word.startsWith('-chdir='))?.slice('-chdir='.length)
  return { chdir, command, flags, operands }
}

/** The flags of these names that TF_CLI_ARGS and TF_CLI_ARGS_command give to a command. */
export function flagsFromEnvironment(command: string, ...names: string[]): Flag[] {
  return parseInvocation([command], process.env).flags.filter(({ name }) => names.includes(name))
}

export function formatFlag({ name, value }: Flag): string {
  return value === undefined ? `-${name}` : `-${name}=${value}`
}

export function formatInvocation({ chdir, command, flags, operands }: Invocation): string[] {
  return [
    ...(chdir ? [`-chdir=${chdir}`] : []),
    ...command.split(' ').filter(Boolean),
    ...flags.map(formatFlag),
    ...(operands.some((word) => /^-./.test(word)) ? ['--'] : []),
    ...operands,
  ]
}

export function valuesOf(invocation: Invocation, name: string): string[] {
  return invocation.flags.flatMap((flag) => (flag.name === name && flag.value !== undefined ? [flag.value] : []))
}

/** `-var` and `-var-file`, in order. */
export function variableFlags({ flags }: Invocation): Flag[] {
  return flags.filter(({ name }) => name === 'var' || name === 'var-file')
}

export function hasFlag(invocation: Invocation, ...names: string[]): boolean {
  return invocation.flags.some(({ name, value }) => names.includes(name) && value !== 'false')
}
