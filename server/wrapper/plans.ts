// A plan that was made here and applied outside Fauxzure would act on real Azure, so it never leaves the state folder.
import { randomBytes } from 'node:crypto'
import { copyFileSync, lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readText } from '../system/files.ts'
import { notify } from '../system/messages.ts'
import type { PrivateStates } from './states.ts'

const noteText = 'This is not a plan. It stands for one that Fauxzure keeps privately: '

/** The name of the private plan that a file stands for, if it is such a note. */
function planNamedBy(path: string): string | undefined {
  const found = statSync(path, { throwIfNoEntry: false })
  const text = found?.isFile() && found.size < 200 ? readText(path) : undefined
  return text?.startsWith(noteText) ? /(\w+)\s*$/.exec(text)?.[1] : undefined
}

export function newPlanFile(states: PrivateStates, path: string): string {
  const file = states.planFile(path)
  mkdirSync(dirname(file), { recursive: true })
  return file
}

/** The private plan that a path names, also when a script has moved the note. */
export function savedPlanFile(states: PrivateStates, path: string): string {
  const name = planNamedBy(path)
  return name ? join(dirname(states.planFile(path)), name) : states.planFile(path)
}

/** Leaves a note where the plan was asked for, for scripts that test, move or remove it. It replaces no other file. */
export function leavePlanNote(states: PrivateStates, path: string): void {
  const isFree = !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && planNamedBy(path) !== undefined
  // The note may be moved aside and the path used again, so it names a copy that no later plan replaces.
  const [latest, name] = [states.planFile(path), randomBytes(8).toString('hex')]
  const replaced = isFree && savedPlanFile(states, path)
  try {
    writeFileSync(path, `${noteText}${name}\n`, { flag: isFree ? 'w' : 'wx' })
    copyFileSync(latest, join(dirname(latest), name))
    if (replaced) rmSync(replaced, { force: true })
  } catch {
    // The name alone leads to the plan too.
  }
  notify(`The plan is kept privately. Under Fauxzure, "${basename(path)}" names it for apply and show.`)
}
