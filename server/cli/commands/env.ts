import { quote } from 'shlex'
import { UserError } from '../../common/user-error.ts'
import { runningServerEnvironment } from '../../control/running-environment.ts'
import type { EnvironmentChanges } from '../../edge/environment-changes.ts'
import type { GuardFlags } from '../../wrapper/child-environment.ts'
import { guardedEnvironment, serverUrl, stateDirOf } from '../../wrapper/child-environment.ts'
import { blockingVariables, envFailedFlag } from '../../wrapper/settings.ts'

interface Format {
  set(name: string, value: string): string
  unset(name: string): string
}

/** Readers of dotenv files agree on single quotes, and on no way to escape one. */
function dotenvValue(name: string, value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value
  if (/['\r\n]/.test(value))
    throw new UserError(`${name} holds a character that a dotenv file cannot. Use --format json.`)
  return `'${value}'`
}

const formats = {
  sh: { set: (name, value): string => `export ${name}=${quote(value)}`, unset: (name): string => `unset ${name}` },
  powershell: {
    // PowerShell also ends a string at the typographic single quotes.
    set: (name, value): string => `$env:${name} = '${value.replace(/['\u2018-\u201b]/g, '$&$&')}'`,
    unset: (name): string => `$env:${name} = $null`,
  },
  dotenv: { set: (name, value): string => `${name}=${dotenvValue(name, value)}`, unset: (name): string => `${name}=` },
} satisfies Record<string, Format>

type FormatName = keyof typeof formats | 'json'

/** In dotenv and JSON, which cannot remove a variable, one that must go is empty. */
export function formatEnvironment({ set, unset }: EnvironmentChanges, formatName: FormatName): string {
  const removed = unset.filter((name) => /^[A-Za-z_]\w*$/.test(name))
  if (formatName === 'json')
    return JSON.stringify({ ...Object.fromEntries(removed.map((name) => [name, ''])), ...set }, null, 2)
  const format = formats[formatName]
  return [...removed.map(format.unset), ...Object.entries(set).map(([name, value]) => format.set(name, value))].join(
    '\n',
  )
}

export async function printEnvironment(
  flags: GuardFlags & { url?: string; state?: string; format: FormatName },
): Promise<void> {
  const url = serverUrl(flags.url)
  try {
    const changes = await runningServerEnvironment({ url })
    console.log(formatEnvironment(guardedEnvironment(changes, stateDirOf(flags.state), flags), flags.format))
  } catch (error) {
    // `eval "$(fauxzure env)"` ignores our exit code, and the next line of the script would run against real Azure.
    if (flags.format === 'sh' || flags.format === 'powershell') console.log(blockedShell(flags.format))
    throw error
  }
}

function blockedShell(formatName: 'sh' | 'powershell'): string {
  const blocked = formatEnvironment({ set: blockingVariables(envFailedFlag), unset: [] }, formatName)
  return `${blocked}\n${formatName === 'sh' ? 'false' : "throw 'fauxzure env failed'"}`
}
