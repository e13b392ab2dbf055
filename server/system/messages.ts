import { UserError } from '../common/user-error.ts'
import { cacheFolder } from './cache-folder.ts'
import { isInside } from './files.ts'

/** The exit code for "could not run", which keeps 1 free for a command's own verdict. */
export const couldNotRun = 2

/** Keeps text from a configuration or a request from moving the cursor or recolouring the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '')
}

/** Says something on standard error, because standard output belongs to the command that is being run. */
export function notify(line: string): void {
  process.stderr.write(`fauxzure: ${printable(line)}\n`)
}

/** Names the setting that moves a folder of ours, if the system would not let it be written. */
function adviceFor({ code = '', path = '' }: NodeJS.ErrnoException): string {
  if (!['EACCES', 'EROFS', 'EPERM'].includes(code) || !path) return ''
  const setting = isInside(cacheFolder(), path) ? 'FAUXZURE_CACHE_DIR' : path.includes('.fauxzure') && '--state'
  return setting ? `. Name a folder that you can write to with ${setting}.` : ''
}

/** A mistake, or a refusal by the operating system, is one line. Anything else is our fault and shows its stack. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  if ('syscall' in error) return error.message + adviceFor(error as NodeJS.ErrnoException)
  return error instanceof UserError ? error.message : (error.stack ?? error.message)
}

export function exitOnFailure(error: unknown, code = couldNotRun): never {
  notify(describeFailure(error))
  process.exit(code)
}
