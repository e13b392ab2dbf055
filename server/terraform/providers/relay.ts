import { createHash, randomBytes } from 'node:crypto'
import { type EventEmitter, once } from 'node:events'
import { createServer, type Http2Server, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { schemaOf, settingsIn } from './messages.ts'
import {
  bodyOf,
  type Call,
  grpcHeaders,
  PluginProcess,
  type ProcessOptions,
  type Reply,
  sessionOptions,
  unavailable,
} from './plugin-process.ts'

/** Sees each call on its way to a provider, and the reply on its way back. */
export type Interceptor = (call: Call, forward: (call: Call) => Promise<Reply>) => Promise<Reply>

/** What a relay needs to know of its provider. */
export interface RelayedProvider {
  program: ProgramChoice
  /** The only resources and data sources that Terraform will meet, where that is known. */
  typesInUse?: ReadonlySet<string> | undefined
}

/** Which program is to serve a provider's next piece of work. */
type ProgramChoice = () => Promise<string>

type Started = Promise<PluginProcess | undefined>

/** What Terraform takes for one provider process: one connection. */
interface Instance {
  session: ServerHttp2Session
  process: Started
  schemaCall?: Call
  configureCall?: Call
  settings?: string
}

/** A process with some settings, and the last instance that changed resources through it. */
interface Slot {
  process: Started
  writer?: Instance
}

/** `terraform test` makes a new instance for each of its runs, and closes none. */
const maxProcessesAlike = 4
const unimplemented: Reply = { body: Buffer.alloc(0), status: '12' }
const asksForSchema = /\/Get(Provider)?Schema$/
/** Terraform repeats these in each command, and the reply depends on nothing but the call and the provider's settings. */
const hasFixedReply = /\/(Get\w*Schemas?|(Prepare|Validate)\w+Config|UpgradeResourceState)$/
const applies = /\/ApplyResourceChange$/
const configures = /\/Configure(Provider)?$/

function send(stream: ServerHttp2Stream, { body, status, message }: Reply): void {
  if (stream.destroyed || stream.closed) return
  stream.respond({ ':status': 200, ...grpcHeaders }, { waitForTrailers: true })
  stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': status, 'grpc-message': message }))
  stream.end(body)
}

/**
 * Stands between Terraform and one provider's program. Terraform would hash the program and start it anew two or three
 * times for each command. Here a process lasts, and since it holds one set of settings, each alias gets its own.
 */
export class Relay {
  private readonly server: Http2Server = createServer(sessionOptions)
  private readonly sessions = new Set<ServerHttp2Session>()
  /** By their program and their settings. */
  private readonly configured = new Map<string, Slot[]>()
  private isFirstTaken = false
  private readonly fixedReplies = new Map<string, Promise<Reply>>()

  private constructor(
    private readonly first: PluginProcess,
    private readonly provider: RelayedProvider,
    private readonly options: ProcessOptions,
    private readonly intercept: Interceptor,
  ) {
    this.server.on('session', (session) => this.serve(session))
  }

  /** Gives nothing when the program does not come up. `options.env.TMPDIR` must be a private folder. */
  static async start(
    provider: RelayedProvider,
    options: ProcessOptions,
    intercept: Interceptor,
  ): Promise<Relay | undefined> {
    const first = await PluginProcess.start(await provider.program(), options)
    if (!first) return undefined
    const relay = new Relay(first, provider, options, intercept)
    const path = join(options.env.TMPDIR ?? '', randomBytes(4).toString('hex'))
    await once(
      relay.server.listen(process.platform === 'win32' ? { host: '127.0.0.1', port: 0 } : { path }),
      'listening',
    )
    return relay
  }

  /** The provider's entry in TF_REATTACH_PROVIDERS. "Test" keeps Terraform from ending the process that it names. */
  get attachment(): object {
    const address = this.server.address() as string | AddressInfo
    const Addr =
      typeof address === 'string'
        ? { Network: 'unix', String: address }
        : { Network: 'tcp', String: `127.0.0.1:${address.port}` }
    return { Protocol: 'grpc', ProtocolVersion: this.first.protocolVersion, Pid: process.pid, Test: true, Addr }
  }

  async crash(): Promise<string | undefined> {
    return (await Promise.all((await this.processes()).map((each) => each.crash()))).find(Boolean)
  }

  async stop(): Promise<void> {
    this.server.close()
    for (const session of this.sessions) session.destroy()
    await Promise.all((await this.processes()).map((each) => each.stop()))
  }

  private async processes(): Promise<PluginProcess[]> {
    const all = await Promise.all([this.first, ...[...this.configured.values()].flat().map(({ process }) => process)])
    return [...new Set(all)].filter((each) => each !== undefined)
  }

  private serve(session: ServerHttp2Session): void {
    const instance: Instance = { session, process: Promise.resolve(this.first) }
    this.sessions.add(session)
    session.setLocalWindowSize(sessionOptions.settings.initialWindowSize)
    session.on('error', () => {}).once('close', () => this.sessions.delete(session))
    session.on('stream', async (stream, { ':path': path = '' }) => {
      stream.on('error', () => {})
      // The other services carry a plugin's output and end its process, and both are our business.
      if (!path.startsWith('/tfplugin')) return send(stream.resume(), unimplemented)
      try {
        const call = { path, body: await bodyOf(stream) }
        if (!stream.aborted)
          send(stream, await this.intercept(call, (changed) => this.forward(instance, changed, stream)))
      } catch (error) {
        send(stream, { ...unavailable, status: '2', message: encodeURI(`Fauxzure could not go on: ${error}`) })
      }
    })
  }

  private async forward(instance: Instance, call: Call, caller: EventEmitter): Promise<Reply> {
    if (asksForSchema.test(call.path)) instance.schemaCall = call
    if (hasFixedReply.test(call.path)) {
      const hash = createHash('sha256').update(`${call.path} ${instance.settings}`).update(call.body)
      const key = hash.digest('base64')
      const reply = this.fixedReplies.get(key) ?? this.askOnce(instance, call)
      this.fixedReplies.set(key, reply)
      return reply
    }
    if (configures.test(call.path)) {
      instance.configureCall = call
      instance.settings = settingsIn(call.body)
    }
    if (instance.configureCall && (call === instance.configureCall || applies.test(call.path))) {
      const slot = this.slotFor(instance, await this.provider.program(), call)
      if (call !== instance.configureCall) slot.writer = instance
      instance.process = slot.process
    }
    return (await instance.process)?.call(call, caller) ?? unavailable
  }

  private async askOnce(instance: Instance, call: Call): Promise<Reply> {
    const reply = (await (await instance.process)?.call(call)) ?? unavailable
    const { typesInUse } = this.provider
    return typesInUse && asksForSchema.test(call.path) ? { ...reply, body: schemaOf(reply.body, typesInUse) } : reply
  }

  /** Two aliases with the same settings do not write through one process, whose locks would hide their races. */
  private slotFor(instance: Instance, program: string, call: Call): Slot {
    const key = `${program}\n${instance.settings}`
    const slots = this.configured.get(key) ?? []
    this.configured.set(key, slots)
    const isFree = ({ writer }: Slot): boolean => !writer || !this.sessions.has(writer.session)
    const found = slots.find(({ writer }) => writer === instance) ?? slots.find(isFree)
    if (found) return found
    const earlierCalls = [instance.schemaCall, instance.configureCall].filter((each) => each !== call)
    const oldest = slots.length < maxProcessesAlike ? undefined : slots.shift()
    const slot = { process: oldest?.process ?? this.spareProcess(program, earlierCalls) }
    slots.push(slot)
    return slot
  }

  /** A process that holds no other settings, brought to where an instance is by the calls that set it up. */
  private async spareProcess(program: string, earlierCalls: (Call | undefined)[]): Started {
    if (program === this.first.program && !this.isFirstTaken && earlierCalls.length === 1) {
      this.isFirstTaken = true
      return this.first
    }
    const started = await PluginProcess.start(program, this.options)
    for (const call of earlierCalls) if (call) await started?.call(call)
    return started
  }
}
