// These tests need programs that npm does not install. `.ci/run` shows how to get them.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import which from 'which'
import { withoutTapLoader } from '../support/command.ts'

export function program(name) {
  const path = which.sync(name, { nothrow: true })
  if (!path) throw new Error(`${name} is not on PATH. See .ci/run for how to install it.`)
  return path
}

/** Gives standard output. A failure's message holds both streams. */
export async function run(command, args, options = {}) {
  const plain = withoutTapLoader(command, args)
  const { stdout } = await promisify(execFile)(...plain, { timeout: 280_000, ...options }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`)
  })
  return stdout
}
