import { UserError } from '../../common/user-error.ts'
import { clientEnvironment } from '../../edge/client-environment.ts'
import { applyChanges } from '../../edge/environment-changes.ts'
import type { EmulatorFlags } from '../../emulator/flags.ts'
import { emulatorOptions } from '../../emulator/flags.ts'
import type { Engine } from '../../engine/engine.ts'
import { runInForeground } from '../../system/foreground.ts'
import type { GuardFlags } from '../../wrapper/child-environment.ts'
import { guardedEnvironment, stateDirOf } from '../../wrapper/child-environment.ts'
import { isInstalled, notInstalled, programNames } from '../../wrapper/programs.ts'
import type { Session } from '../running-server.ts'

type Flags = EmulatorFlags & GuardFlags & { state?: string }

async function giveFiles({ given }: Flags, stateDir: string, engine?: Engine): Promise<string | undefined> {
  return given.length > 0 ? (await import('../../given/create.ts')).giveFiles(given, () => stateDir, engine) : undefined
}

async function ownEmulator(flags: Flags, stateDir: string): Promise<Session> {
  const { startEmulator } = await import('../../emulator/start.ts')
  const emulator = await startEmulator({ ...emulatorOptions(flags), port: 0, stateDir })
  try {
    const subscriptionId = await giveFiles(flags, stateDir, emulator.engine)
    return { changes: await clientEnvironment({ url: emulator.url, subscriptionId }), end: () => emulator.close() }
  } catch (error) {
    await emulator.close()
    throw error
  }
}

export async function run(command: string[], flags: Flags): Promise<void> {
  if (!command[0]) throw new UserError('The command is empty.')
  for (const name of programNames) if (command[0] === name && !isInstalled(name)) throw notInstalled(name)
  const stateDir = stateDirOf(flags.state)
  const url = process.env.FAUXZURE_URL
  if (url) await giveFiles(flags, stateDir)
  const session = url
    ? await (await import('../running-server.ts')).borrowServer(url, flags)
    : await ownEmulator(flags, stateDir)
  try {
    const env = applyChanges(process.env, guardedEnvironment(session.changes, stateDir, flags))
    process.exitCode = await runInForeground(command, env)
  } finally {
    await session.end()
  }
}
