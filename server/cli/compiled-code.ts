import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { Script } from 'node:vm'
import { cacheFolder } from '../system/cache-folder.ts'

interface SavedCode {
  readonly code: Buffer
  /** The CPU time that the process which saved it had used. */
  readonly workMs: number
}

/** Each keeps the code that it has used. Other commands share one file. */
const LARGE_COMMANDS = ['run', 'serve', 'check']
/** A server may never exit in good order, and V8 drops code that has long been unused. */
const SAVE_AFTER_MS = 5000
/** V8 compiles a function on its first call, so a process that has done this much more work has more code to keep. */
const MORE_WORK = 1.5
const SEAL_BYTES = 20
const HEAD_BYTES = SEAL_BYTES + 4

function hashOf(...parts: (Buffer | string)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha1')).digest()
}

/** V8 checks only the source's length, and would run damaged code. So the file begins with a hash of both. */
function readCode(path: string, source: Buffer): SavedCode | undefined {
  try {
    const content = readFileSync(path)
    const code = content.subarray(HEAD_BYTES)
    const isWhole = hashOf(source, code).equals(content.subarray(0, SEAL_BYTES))
    return isWhole ? { code, workMs: content.readFloatLE(SEAL_BYTES) } : undefined
  } catch {
    return undefined
  }
}

function saveCode(path: string, source: Buffer, { code, workMs }: SavedCode): void {
  const draft = `${path}.${process.pid}`
  const content = Buffer.concat([hashOf(source, code), Buffer.alloc(HEAD_BYTES - SEAL_BYTES), code])
  content.writeFloatLE(workMs, SEAL_BYTES)
  try {
    mkdirSync(dirname(path), { recursive: true })
    try {
      writeFileSync(draft, content, { mode: 0o600 })
      renameSync(draft, path)
    } finally {
      rmSync(draft, { force: true })
    }
  } catch {
    // With a read-only home or a full disk, the next start is only slower.
  }
}

/** Runs a CommonJS file. With `module.enableCompileCache` in its place, a start takes a fifth to a third longer. */
export function runCompiled(file: string, command = ''): void {
  const place = hashOf(file, process.execPath).toString('hex', 0, 6)
  const path = cacheFolder('compiled', `${place}-${LARGE_COMMANDS.includes(command) ? command : 'other'}`)
  const source = readFileSync(file)
  const saved = readCode(path, source)
  const wrapped = `(function(require,__filename,__dirname){${source}\n})`
  const script = new Script(wrapped, { filename: file, cachedData: saved?.code })
  const used = script.cachedDataRejected ? undefined : saved
  const keep = (): void => {
    process.off('exit', keep)
    const { user, system } = process.cpuUsage()
    // A start from the source spends its time on compiling, which says nothing of how much it ran.
    const workMs = used ? (user + system) / 1000 : 0
    if (!used || workMs > used.workMs * MORE_WORK) saveCode(path, source, { code: script.createCachedData(), workMs })
  }
  process.on('exit', keep)
  setTimeout(keep, SAVE_AFTER_MS).unref()
  script.runInThisContext()(createRequire(file), file, dirname(file))
}
