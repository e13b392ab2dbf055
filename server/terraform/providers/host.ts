import { UserError } from '../../common/user-error.ts'
import type { Call, ProcessOptions, Reply } from './plugin-process.ts'
import { type Interceptor, Relay, type RelayedProvider } from './relay.ts'

/** A provider that Fauxzure runs for Terraform. */
export interface HostedProvider extends RelayedProvider {
  /** Such as registry.terraform.io/hashicorp/azurerm. */
  address: string
  /** With one, Terraform must never be left to run the provider by itself. */
  guard?: Interceptor | undefined
}

const validates = /\/Validate(Resource(Type)?|Data(Source|Resource))Config$/
const noObjection: Reply = { body: Buffer.alloc(5), status: '0' }

/** Runs providers for the Terraform commands of one folder, one command at a time. */
export class ProviderHost {
  /** Lets a plan pass values that the providers would call invalid. */
  skipsValidation = false
  private relays: Map<string, Relay> | undefined

  /** The environment is fixed for the life of a process, so a host belongs to one emulator. */
  constructor(
    private readonly providers: readonly HostedProvider[],
    private readonly options: ProcessOptions,
  ) {}

  /** The variables that point Terraform at the providers. Starts them, also after `stop`. */
  async attach(): Promise<NodeJS.ProcessEnv> {
    if (!this.relays) await this.start()
    const entries = [...(this.relays ?? [])].map(([address, relay]) => [address, relay.attachment])
    return entries.length > 0 ? { TF_REATTACH_PROVIDERS: JSON.stringify(Object.fromEntries(entries)) } : {}
  }

  /** What a provider said as it ended in the middle of a command, if one did. */
  async crash(): Promise<string | undefined> {
    return (await Promise.all([...(this.relays?.values() ?? [])].map((relay) => relay.crash()))).find(Boolean)
  }

  async stop(): Promise<void> {
    const relays = [...(this.relays?.values() ?? [])]
    this.relays = undefined
    await Promise.all(relays.map((relay) => relay.stop()))
  }

  private async start(): Promise<void> {
    const relays = new Map<string, Relay>()
    this.relays = relays
    const starts = this.providers.map(async (provider) => {
      const { address, guard } = provider
      const intercept = async (call: Call, forward: (call: Call) => Promise<Reply>): Promise<Reply> => {
        if (this.skipsValidation && validates.test(call.path)) return noObjection
        return guard ? guard(call, forward) : forward(call)
      }
      const relay = await Relay.start(provider, this.options, intercept)
      if (relay) relays.set(address, relay)
    })
    await Promise.all(starts)
    const unguarded = this.providers.find(({ address, guard }) => guard && !relays.has(address))
    if (!unguarded) return
    await this.stop()
    throw new UserError(`The provider ${unguarded.address} did not start.`)
  }
}
