// Runs the bundled command as a user would. `npm test` builds it first; after a change, run `npm run build`.

import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { commandLimitSeconds, hasRealWaits } from '../../scripts/lifecycle/waits.ts'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { BEFORE_ALL_RETIREMENTS } from '../../server/arm/calendar.ts'
import { packagePath } from '../../server/package-files.ts'
import { cacheFolder } from '../../server/system/cache-folder.ts'
import { linkFolder } from '../../server/system/files.ts'
import './time-limit.ts'

export const cliPath = packagePath('dist/cli.cjs')

export function writeFiles(folder, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true })
    fs.writeFileSync(join(folder, name), content, { mode: name.endsWith('.sh') ? 0o755 : 0o644 })
  }
}

/** A folder with these files, which goes when the test ends. */
export function project(t, files: Record<string, string | Buffer> = {}) {
  const parent = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'fz-')))
  t.teardown(() => fs.rmSync(parent, { recursive: true, force: true }))
  const folder = join(parent, 'project')
  fs.mkdirSync(folder)
  writeFiles(folder, files)
  return folder
}

/** Makes a folder a git repository with one commit. */
export function commitAll(folder) {
  const script = 'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm all'
  execFileSync('sh', ['-c', script], { cwd: folder })
}

/** Every entry below a folder, apart from `.fauxzure`, with each file's bytes and time of change. */
export function contentsOf(folder) {
  return Object.fromEntries(
    fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name)
      if (entry.name === '.fauxzure') return []
      if (entry.isSymbolicLink()) return [[entry.name, fs.readlinkSync(path)]]
      if (entry.isDirectory()) return [[entry.name, contentsOf(path)]]
      return [[entry.name, `${fs.statSync(path).mtimeMs} ${fs.readFileSync(path, 'base64')}`]]
    }),
  )
}

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_OPTIONS|TAP|_TAP|FORCE_COLOR|FAUXZURE_TEST_)/.test(name)),
)

/** The environment of a user who has Terraform installed, with a cache of their own beside the project. */
export async function userEnvironment(folder, request = {}) {
  const { env } = await toolchain({ providers: ['random'], ...request })
  const cache = join(folder, '..', 'cache')
  // Each test would otherwise make its own copy of azurerm.
  fs.mkdirSync(cacheFolder('providers'), { recursive: true })
  if (!fs.existsSync(join(cache, 'providers'))) linkFolder(cacheFolder('providers'), join(cache, 'providers'))
  return { ...inherited, ...env, FAUXZURE_CACHE_DIR: cache }
}

/** The long form of the tests. `start` adds nothing, so that tests of the waits themselves can choose. */
const waitFlags = hasRealWaits ? ['--real-waits'] : []

/** tap adds its loader to every child's NODE_OPTIONS, whatever `env` says. That slows each start, and breaks TypeScript's. */
export function withoutTapLoader(command: string, args: string[], env = inherited): [string, string[]] {
  const own = env.NODE_OPTIONS ? [`NODE_OPTIONS=${env.NODE_OPTIONS}`] : []
  return ['/usr/bin/env', ['-u', 'NODE_OPTIONS', ...own, command, ...args]]
}

export function start(args: string[], options) {
  const settings = { env: inherited, timeout: commandLimitSeconds * 1000, ...options }
  const child = spawn(...withoutTapLoader(process.execPath, [cliPath, ...args], settings.env), settings)
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
  const done = once(child, 'close').then(([code]) => ({ code, ...output, text: output.stdout + output.stderr }))
  const sees = (pattern: RegExp, name = 'stdout') =>
    new Promise<string>((resolve, reject) => {
      createInterface(child[name]).on('line', (line) => pattern.test(line) && resolve(line))
      done.then(({ text }) => reject(new Error(`Ended without printing ${pattern}:\n${text}`)))
    })
  return { child, done, sees }
}

export function fauxzure(args: string[], options = {}) {
  return start(args, options).done
}

/** Runs a shell script under `fauxzure run`. One emulator then serves all of its Terraform commands. */
export async function runScript(cwd, script: string, { flags = [], env = {}, tools = {} } = {}) {
  const base = await userEnvironment(cwd, tools)
  return fauxzure(['run', ...waitFlags, ...flags, '--', 'sh', '-ec', script], { cwd, env: { ...base, ...env } })
}

export async function serve(t, args: string[], options = {}) {
  const server = start(['serve', '--port', '0', ...args], options)
  t.teardown(() => server.child.kill() && server.done)
  return { ...server, url: (await server.sees(/http:/)).match(/http:\S+/)?.[0] }
}

/** A server on loopback that notes each request. */
export async function mockServer(t, answer = (_request, response) => response.end()) {
  const requests: string[] = []
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`)
    answer(request, response)
  })
  server.on('connect', (request, socket) => requests.push(`CONNECT ${request.url}`) && socket.destroy())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/** The JSON report of `fauxzure check`, with the exit code as `code`. Nothing is retired, unless `args` give a date. */
export async function check(cwd, args: string[] = [], tools = {}) {
  const { code, stdout } = await fauxzure(
    ['check', '--json', '--date', BEFORE_ALL_RETIREMENTS, ...waitFlags, ...args],
    {
      cwd,
      env: await userEnvironment(cwd, tools),
    },
  )
  return { ...JSON.parse(stdout), code }
}

/** Waits for something that another process does. The test's own time limit ends a wait in vain. */
export async function until(isDone: () => boolean) {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 50))
}

export const azureGroup = `provider "azurerm" {
  features {}
}
resource "azurerm_resource_group" "g" {
  name     = "g"
  location = "westeurope"
}
`
