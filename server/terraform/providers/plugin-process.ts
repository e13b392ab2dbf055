import { type EventEmitter, once } from 'node:events'
import { type ClientHttp2Session, connect, constants, type Http2Stream } from 'node:http2'
import { createConnection } from 'node:net'
import { createInterface } from 'node:readline'
import { startTethered, type TetheredProcess } from '../../system/tethered-process.ts'

/** What Terraform tells a plugin that it starts. The cookie is a public constant of the plugin protocol. */
const handshake = {
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5,6',
}
/** The plugin libraries trace every step unless told not to, since Terraform would do the filtering. */
const quiet = Object.fromEntries(
  ['', '_PROTO', '_HELPER_SCHEMA', '_FRAMEWORK', '_MUX'].map((part) => [`TF_LOG_SDK${part}`, 'off']),
)
const keptLogLength = 20_000
/** A schema takes megabytes, which HTTP/2 would otherwise pass in steps of 64 kB. */
export const sessionOptions = { maxSessionMemory: 1000, settings: { initialWindowSize: 2 ** 26 } }
export const grpcHeaders = { 'content-type': 'application/grpc' }

/** One gRPC call. Bodies are whole, with the five bytes that frame each message. */
export interface Call {
  path: string
  body: Buffer
}

export interface Reply {
  body: Buffer
  /** gRPC's status, which is "0" for success. */
  status: string
  message?: string | undefined
}

export const unavailable: Reply = { body: Buffer.alloc(0), status: '14', message: 'the provider process has ended' }

/** What a stream brings before it ends or breaks. Node's own `buffer` would take longer than most calls do. */
export function bodyOf(stream: Http2Stream): Promise<Buffer> {
  const chunks: Buffer[] = []
  stream.on('data', (chunk: Buffer) => chunks.push(chunk))
  return new Promise((resolve) => {
    for (const event of ['end', 'close']) stream.once(event, () => resolve(Buffer.concat(chunks)))
  })
}

export interface ProcessOptions {
  cwd: string
  env: NodeJS.ProcessEnv
  onLogLine?: ((line: string) => void) | undefined
}

/** One running provider, and a connection to it. */
export class PluginProcess {
  protocolVersion = 0
  private session: ClientHttp2Session | undefined
  private logTail = ''
  private isLost = false

  private constructor(
    readonly program: string,
    private readonly process: TetheredProcess,
  ) {}

  /** Gives nothing when the program does not come up as a provider. */
  static async start(program: string, { cwd, env, onLogLine }: ProcessOptions): Promise<PluginProcess | undefined> {
    const started = new PluginProcess(
      program,
      startTethered(program, [], { cwd, env: { ...(!onLogLine && quiet), ...env, ...handshake } }),
    )
    const { child, ended } = started.process
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      started.logTail = (started.logTail + text).slice(-keptLogLength)
    })
    if (onLogLine) createInterface(child.stderr).on('line', onLogLine)
    const firstLine = once(createInterface(child.stdout), 'line').then(([line]) => String(line))
    const [, version, network, address = '', protocol] = (
      await Promise.race([firstLine, ended.then(String, String)])
    ).split('|')
    if (protocol !== 'grpc') return started.stop().then(() => undefined)
    started.protocolVersion = Number(version)
    started.connect(network === 'unix' ? { path: address } : { port: Number(address.split(':')[1]), host: '127.0.0.1' })
    return started
  }

  /** The call is cancelled if `caller` emits "aborted". */
  async call({ path, body }: Call, caller?: EventEmitter): Promise<Reply> {
    let isCancelled = false
    if (this.session && !this.session.destroyed && !this.session.closed) {
      const stream = this.session.request({ ':method': 'POST', ':path': path, te: 'trailers', ...grpcHeaders })
      let outcome: Record<string, string | undefined> = {}
      for (const event of ['response', 'trailers']) stream.on(event, (fields: typeof outcome) => (outcome = fields))
      caller?.once('aborted', () => {
        isCancelled = true
        stream.close(constants.NGHTTP2_CANCEL)
      })
      const answer = await bodyOf(stream.on('error', () => {}).end(body))
      const { 'grpc-status': status, 'grpc-message': message } = outcome
      if (status !== undefined) return { body: answer, status, message }
    }
    if (!isCancelled) this.isLost = true
    return unavailable
  }

  /** The panic that ended the process, which Terraform cannot show because it did not start it. */
  async crash(): Promise<string | undefined> {
    if (!this.isLost) return undefined
    await this.stop()
    return this.logTail.match(/^(panic|fatal error): [\s\S]{0,2000}/m)?.[0] ?? 'The provider process was ended.'
  }

  async stop(): Promise<void> {
    this.session?.destroy()
    await this.process.stop()
  }

  private connect(address: { path: string } | { port: number; host: string }): void {
    const session = connect('http://localhost', {
      ...sessionOptions,
      createConnection: () => createConnection(address),
    })
    this.session = session.on('error', () => {})
    // The event comes even if the session was ended meanwhile.
    session.once(
      'connect',
      () => session.destroyed || session.setLocalWindowSize(sessionOptions.settings.initialWindowSize),
    )
    // What a provider prints goes to this stream, and it would stall if nobody read it.
    const printed = session.request({ ':method': 'POST', ':path': '/plugin.GRPCStdio/StreamStdio', ...grpcHeaders })
    printed.on('error', () => {})
    printed.end(Buffer.alloc(5)).resume()
  }
}
