import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, isAbsolute, relative, sep } from 'node:path'
import { isNestedDeeperThan } from '../common/json.ts'
import { UserError } from '../common/user-error.ts'

const MAX_FILE_DEPTH = 256

/** A pipe counts as a file, as in `--given <(az resource show ...)`. It can be read only once. */
function readBytes(path: string): Buffer | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false ? readFileSync(path) : undefined
}

/** A file's text without its byte order mark, or nothing when there is no such file. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path)
  return bytes && new TextDecoder().decode(bytes)
}

export function parseJson<Content>(text: string, path: string): Content {
  try {
    return JSON.parse(text) as Content
  } catch (error) {
    if (text.includes('\0')) throw new UserError(`${path} is not valid JSON: save it as UTF-8, not UTF-16.`)
    // The parser's own message quotes the text, which may hold a secret.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1]
    const place = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : ''
    throw new UserError(`${path} is not valid JSON${place}.`)
  }
}

/** `vet` sees the bytes first, and throws if they must not be parsed. */
export function readJson<Content>(path: string, vet?: (bytes: Buffer, path: string) => void): Content | undefined {
  const bytes = readBytes(path)
  if (bytes) vet?.(bytes, path)
  const text = new TextDecoder().decode(bytes)
  if (!bytes || !text) return undefined
  const content = parseJson<Content>(text, path)
  if (!isUtf8(bytes)) throw new UserError(`${path} is not UTF-8; save it in that encoding.`)
  if (isNestedDeeperThan(content, MAX_FILE_DEPTH))
    throw new UserError(`${path} is nested more than ${MAX_FILE_DEPTH} deep.`)
  return content
}

/** Replaces a file in one step, and never writes through a link. Does nothing when the text is there already. */
export function writeText(path: string, text: string, mode = 0o600): void {
  if (readText(path) === text) return
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(`${path}.${process.pid}`, text, { mode })
  renameSync(`${path}.${process.pid}`, path)
}

/** Links to a folder. Windows allows a junction without any privilege; other systems ignore the type. */
export function linkFolder(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(target, path, 'junction')
}

/** Makes a link, unless another call of Fauxzure was quicker. */
export function linkOnce(target: string, path: string): void {
  try {
    symlinkSync(target, path, 'junction')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}

/** A short name that stands for a longer text in a file name. */
export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12)
}
