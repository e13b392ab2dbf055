import { DEFAULT_ACCOUNT } from '../../edge/identity.ts'
import type { EmulatorFlags } from '../../emulator/flags.ts'
import { emulatorOptions } from '../../emulator/flags.ts'
import { startEmulator } from '../../emulator/start.ts'
import { giveFiles } from '../../given/create.ts'
import { exitOnFailure, notify } from '../../system/messages.ts'
import { stateDirOf } from '../../wrapper/child-environment.ts'

interface Flags extends EmulatorFlags {
  port: number
  host: string
  state?: string
  ephemeral?: true
}

export async function serve(flags: Flags): Promise<void> {
  const stateDir = flags.ephemeral ? undefined : (flags.state ?? '.fauxzure')
  const emulator = await startEmulator({ ...emulatorOptions(flags), port: flags.port, host: flags.host, stateDir })
  const subscription = await giveFiles(flags.given, () => stateDirOf(flags.state), emulator.engine).catch(
    async (error) => {
      await emulator.close()
      throw error
    },
  )
  if (subscription && subscription !== (process.env.FAUXZURE_SUBSCRIPTION_ID || DEFAULT_ACCOUNT.subscriptionId)) {
    notify(
      `What is given is in another subscription. Set FAUXZURE_SUBSCRIPTION_ID=${subscription} for "run" and "env".`,
    )
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => emulator.close().then(() => process.exit(0), exitOnFailure))
  }
  console.log(emulator.url)
}
