import { resolve } from 'node:path'
import { controlClient, ownSubscriptionQuery } from '../control/client.ts'
import { runInForeground } from '../system/foreground.ts'
import { notify } from '../system/messages.ts'
import { temporaryFolder } from '../system/temporary-folder.ts'
import { valuesOf } from '../terraform/arguments.ts'
import { environmentFor } from '../terraform/hand-over.ts'
import { ProviderHost } from '../terraform/providers/host.ts'
import { providerLogWriter } from '../terraform/providers/log.ts'
import { hostedProviders } from './hosted-providers.ts'
import { leavePlanNote } from './plans.ts'
import type { Launch, MirroredCall } from './prepare.ts'
import { SecretReporter } from './secret-reporter.ts'
import type { WrapperSettings } from './settings.ts'

function runAttached(launch: Launch, attached?: NodeJS.ProcessEnv): Promise<number> {
  const { program, args, cwd } = launch
  return runInForeground([program, ...args], { ...environmentFor(launch, args, cwd), ...attached }, cwd)
}

async function isTimeInPlay({ imposed }: WrapperSettings): Promise<boolean> {
  const path = `/scenarios-about-time${ownSubscriptionQuery()}`
  // Without an emulator there is no scenario, and a provider that needs one says so itself.
  const names = await controlClient(imposed.FAUXZURE_URL ?? '')
    .json<string[]>('GET', path)
    .catch(() => [])
  return names.length > 0
}

async function runWithProviders(launch: Launch, call: MirroredCall, settings: WrapperSettings): Promise<number> {
  const { place, configuration } = call
  const providers = await hostedProviders(place, configuration, {
    realWaits: settings.realWaits,
    keepsWarm: false,
    isTimeInPlay: () => isTimeInPlay(settings),
    notice: notify,
  })
  const scratch = temporaryFolder()
  const env = { ...launch.env, TMPDIR: scratch.path }
  const host = new ProviderHost(providers, { cwd: place.mirrored, env, onLogLine: providerLogWriter(env) })
  const secrets = new SecretReporter(launch, call, settings)
  try {
    const [attached] = await Promise.all([host.attach(), secrets.start()])
    const code = await runAttached(launch, attached)
    const crash = code === 1 ? await host.crash() : undefined
    if (crash) notify(`A provider crashed. ${crash}`)
    await secrets.finish(code === 1 && !crash ? { attached, scratch: scratch.path } : undefined)
    return code
  } finally {
    await host.stop()
    scratch.remove()
  }
}

/** Runs a prepared command with the providers that it needs, sees to what must follow it, and gives its exit code. */
export async function supervise(launch: Launch, settings: WrapperSettings): Promise<number> {
  const { mirrored: call } = launch
  const code = await (call?.configuresProviders ? runWithProviders(launch, call, settings) : runAttached(launch))
  if (!call) return code
  const { place, asked } = call
  if (asked.command === 'init' && code === 0) place.recordInitialised(call.reload())
  const plan = valuesOf(asked, 'out').at(-1)
  // With -detailed-exitcode, 2 is a plan with changes.
  if (plan && [0, 2].includes(code)) leavePlanNote(place.states, resolve(place.folder, plan))
  return code
}
