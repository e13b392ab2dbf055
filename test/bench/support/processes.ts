import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { build } from 'esbuild'
import { keyPath } from '../../../server/edge/certificates.ts'
import { packagePath } from '../../../server/package-files.ts'
import { cacheFolder } from '../../../server/system/cache-folder.ts'

export const CLI = packagePath('dist/cli.cjs')
const PROBE = `--require=${packagePath('test/bench/support/probe.cjs')}`
const LONGEST_LIFE_MS = 900_000

// Not the system's temporary folder, which may be in memory, where a flush costs nothing.
mkdirSync(cacheFolder(), { recursive: true })
const scratch = mkdtempSync(cacheFolder('bench-'))
export const newFolder = () => mkdtempSync(join(scratch, 'x'))

const running = new Set<ReturnType<typeof spawn>>()
process.on('exit', () => {
  for (const child of running) child.kill()
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130))

// Extra roots cost every Node process the same time to start, which would flatter each ratio.
const { NODE_EXTRA_CA_CERTS: _roots, NODE_OPTIONS: _options, FAUXZURE_URL: _url, ...inherited } = process.env
export const baseEnvironment = { ...inherited, FAUXZURE_CACHE_DIR: join(scratch, 'cache') }

function start(program: string, args: string[], options) {
  const stdio = ['ignore', 'pipe', 'pipe', ...(args.includes(PROBE) ? ['ipc'] : [])]
  const child = spawn(program, args, { env: baseEnvironment, timeout: LONGEST_LIFE_MS, stdio, ...options })
  running.add(child)
  child.on('exit', () => running.delete(child))
  return child
}

/** Runs a program to its end, which must be a success, and gives its output. */
export async function execute(program: string, args: string[], options = {}) {
  const child = start(program, args, options)
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  const [code] = await once(child, 'close')
  if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code}:\n${output.slice(-3000)}`)
  return output
}

export const fauxzure = (args: string[], options = {}) => execute(process.execPath, [CLI, ...args], options)

/** Starts a Node program that prints its URL when it is ready. */
export async function startServer(args: string[], options = {}) {
  const child = start(process.execPath, args, options)
  child.stderr.pipe(process.stderr, { end: false })
  const ended = once(child, 'exit')
  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), ended])
  if (typeof url !== 'string') throw new Error(`${args.join(' ')} did not start`)
  const ask = async (message: string) => child.send(message) && (await once(child, 'message'))[0]
  return {
    port: Number(new URL(url).port),
    usage: () => ask('usage'),
    /** The same after a full garbage collection. */
    retained: () => ask('collect'),
    stop: () => child.kill() && ended,
  }
}

export type Server = Awaited<ReturnType<typeof startServer>>

export const serveArguments = (state = newFolder()) => [CLI, 'serve', '--port', '0', '--state', state]

/** Calls `work` with the servers, each under the probe, and stops them afterwards. */
export async function withServers<Result>(commands: string[][], work: (...servers: Server[]) => Promise<Result>) {
  const servers = await Promise.all(commands.map((args) => startServer(['--expose-gc', PROBE, ...args])))
  try {
    return await work(...servers)
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
  }
}

/** The CPU time that a server spends during some work, in seconds. */
export async function cpuSeconds(server: Server, work: () => Promise<unknown>) {
  const before = await server.usage()
  await work()
  return (await server.usage()).cpuSeconds - before.cpuSeconds
}

/** The arguments that start a bundled server of baselines/, with the emulator's own certificate. */
export async function baseline(name: string) {
  const outfile = join(newFolder(), 'server.cjs')
  const entryPoints = [packagePath(`test/bench/baselines/${name}.ts`)]
  await build({ entryPoints, outfile, bundle: true, platform: 'node', minifyWhitespace: true, minifySyntax: true })
  return [outfile, keyPath('server.key')]
}
