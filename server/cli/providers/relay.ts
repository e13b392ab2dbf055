import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Http2Server, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { settingsIn } from './messages.ts'
import {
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

/** Which program is to serve a provider's next piece of work. */
export type ProgramChoice = () => Promise<string>

type Started = Promise<PluginProcess | undefined>

/** What Terraform takes for one provider process: one connection. */
interface Instance {
  process: Started
  schemaCall?: Call
  configureCall?: Call
}

const unimplemented: Reply = { body: Buffer.alloc(0), status: '12' }
const asksForSchema = /\/Get(Provider)?Schema$/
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
  private readonly configured = new Map<string, Started>()
  private isFirstTaken = false
  private schema: Promise<Reply> | undefined

  private constructor(
    private readonly first: PluginProcess,
    private readonly chooseProgram: ProgramChoice,
    private readonly options: ProcessOptions,
    private readonly intercept: Interceptor,
  ) {
    this.server.on('session', (session) => this.serve(session))
  }

  /** Gives nothing when the program does not come up. `options.env.TMPDIR` must be a private folder. */
  static async start(
    chooseProgram: ProgramChoice,
    options: ProcessOptions,
    intercept: Interceptor,
  ): Promise<Relay | undefined> {
    const first = await PluginProcess.start(await chooseProgram(), options)
    if (!first) return undefined
    const relay = new Relay(first, chooseProgram, options, intercept)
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
    const all = await Promise.all([this.first, ...this.configured.values()])
    return [...new Set(all)].filter((each) => each !== undefined)
  }

  private serve(session: ServerHttp2Session): void {
    const instance: Instance = { process: Promise.resolve(this.first) }
    this.sessions.add(session)
    session.setLocalWindowSize(sessionOptions.settings.initialWindowSize)
    session.on('error', () => {}).once('close', () => this.sessions.delete(session))
    session.on('stream', async (stream, { ':path': path = '' }) => {
      const gone = new AbortController()
      stream.on('error', () => {}).once('aborted', () => gone.abort())
      // The other services carry a plugin's output and end its process, and both are our business.
      if (!path.startsWith('/tfplugin')) return send(stream.resume(), unimplemented)
      try {
        const call = { path, body: await buffer(stream.iterator({ destroyOnReturn: false })) }
        send(stream, await this.intercept(call, (changed) => this.forward(instance, changed, gone.signal)))
      } catch (error) {
        send(stream, { ...unavailable, status: '2', message: encodeURI(`Fauxzure could not go on: ${error}`) })
      }
    })
  }

  private async forward(instance: Instance, call: Call, signal: AbortSignal): Promise<Reply> {
    if (asksForSchema.test(call.path)) {
      instance.schemaCall = call
      this.schema ??= this.first.call(call)
      return this.schema
    }
    if (configures.test(call.path)) instance.configureCall = call
    if (instance.configureCall && (call === instance.configureCall || applies.test(call.path))) {
      const program = await this.chooseProgram()
      const key = `${program}\n${settingsIn(instance.configureCall.body)}`
      const earlierCalls = [instance.schemaCall, instance.configureCall].filter((each) => each !== call)
      instance.process = this.configured.get(key) ?? this.spareProcess(program, earlierCalls)
      this.configured.set(key, instance.process)
    }
    return (await instance.process)?.call(call, signal) ?? unavailable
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
