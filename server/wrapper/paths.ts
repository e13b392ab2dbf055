import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { isInside } from '../system/files.ts'
import type { Flag, Invocation } from '../terraform/arguments.ts'
import type { Backend } from './backend.ts'
import { newPlanFile, savedPlanFile } from './plans.ts'
import type { PrivateFolder } from './private-folder.ts'
import { stateFileName } from './states.ts'

const stateFlags = new Set(['state', 'state-out', 'backup', 'backup-out'])
/** Reports that the user asked for by name, which would be lost in the mirror. */
const reportFlags = new Set(['generate-config-out', 'junit-xml', 'json-into'])

/** Sends the state files and saved plans that a command line names to private places. */
export function redirectPaths(invocation: Invocation, place: PrivateFolder, backend: Backend): Invocation {
  const { folder, states } = place
  const asBackend = (path: string): Backend => ({ type: 'local', location: { path } })

  // A plan from outside carries the real backend inside it.
  function savedFile(path: string): string {
    const plan = savedPlanFile(states, resolve(folder, path))
    const state = join(states.folderFor(folder, asBackend(path)), stateFileName)
    const found = [plan, state].find((file) => existsSync(file))
    if (found) return found
    throw new UserError(`${path} was not saved under Fauxzure, so it may lead to the real state. Save it again here.`)
  }

  function pushedState(path: string): string {
    const real = [stateFileName, `${stateFileName}.d`, backend.type === 'local' && backend.location.path]
    if (real.some((name) => name && isInside(resolve(folder, name), resolve(folder, path)))) {
      throw new UserError(`${path} is the real state, which is never read under Fauxzure.`)
    }
    return resolve(folder, path)
  }

  function redirectFlag({ name, value }: Flag): Flag {
    if (!value || (value === '-' && name.startsWith('backup'))) return { name, value }
    if (stateFlags.has(name)) return { name, value: join(states.register(folder, asBackend(value)), stateFileName) }
    if (name === 'out') return { name, value: newPlanFile(states, resolve(folder, value)) }
    if (name === 'plan') return { name, value: savedFile(value) }
    return { name, value: reportFlags.has(name) ? resolve(folder, value) : value }
  }

  function redirectOperand(word: string): string {
    if (['apply', 'destroy', 'show', 'graph'].includes(invocation.command)) return savedFile(word)
    if (invocation.command === 'state push' && word !== '-') return pushedState(word)
    return invocation.command === 'providers mirror' ? resolve(folder, word) : word
  }

  return {
    ...invocation,
    flags: invocation.flags.map(redirectFlag),
    operands: invocation.operands.map(redirectOperand),
  }
}
