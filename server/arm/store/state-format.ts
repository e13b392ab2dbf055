// The text of a state file: a header line, then one line for each transaction.

import { isUtf8 } from 'node:buffer'
import { isObject } from '../../common/json.ts'
import { piecesOfList } from '../../common/json-pieces.ts'
import { requireRoomToParse } from '../../common/json-room.ts'
import { UserError } from '../../common/user-error.ts'

export type Tables = Map<string, Map<string, unknown>>
/** An entry without a value removes its key. */
export type JournalEntry = [table: string, key: string, value?: unknown]
/** Whether a value can stand under this key of this table. */
export type RowCheck = (table: string, key: string, value: unknown) => boolean

export interface ParsedState {
  readonly tables: Tables
  /** The length without a line that a crash cut off. */
  readonly wholeBytes: number
  /** How many entries led to the present rows. */
  readonly entries: number
}

const FORMAT = 'fauxzure-state'
export const STATE_FORMAT_VERSION = 1
export const HEADER_LINE = `${JSON.stringify({ format: FORMAT, version: STATE_FORMAT_VERSION })}\n`
export const NEWLINE = 10
const PIECE_BYTES = 2 ** 18

export function applyEntry(tables: Tables, [name, key, value]: JournalEntry): void {
  const table = tables.get(name) ?? new Map<string, unknown>()
  tables.set(name, table)
  if (value === undefined) table.delete(key)
  else table.set(key, value)
}

export function damaged(path: string, place: string): UserError {
  return new UserError(
    `${path} is damaged at ${place}, and was left as it is. Restore it, or move it away to start empty.`,
  )
}

/** Trimming takes away an editor's byte order mark and carriage return. */
function parseLine(bytes: Buffer): unknown {
  try {
    return isUtf8(bytes) ? JSON.parse(bytes.toString().trim() || '[]') : undefined
  } catch {
    return undefined
  }
}

/** An imported snapshot is one line, whose text would take as much of the heap as its rows do. */
function parseTransaction(line: Buffer, path: string): unknown {
  const pieces: unknown[] = []
  for (const piece of piecesOfList(line, PIECE_BYTES)) {
    requireRoomToParse(piece, path)
    pieces.push(parseLine(piece))
  }
  if (pieces.length === 1) return pieces[0]
  return pieces.every(Array.isArray) ? pieces.flat() : undefined
}

function checkHeader(header: unknown, path: string): void {
  if (!isObject(header) || header.format !== FORMAT || !(Number(header.version) >= 1)) throw damaged(path, 'line 1')
  if (header.version === STATE_FORMAT_VERSION) return
  throw new UserError(
    `${path} has format version ${header.version}, and this Fauxzure reads up to ${STATE_FORMAT_VERSION}. Upgrade Fauxzure, or choose another --state.`,
  )
}

/** Throws a `UserError` that names the file and the line at fault. */
export function parseState(content: Buffer, path: string, isValidRow: RowCheck): ParsedState {
  const isEntry = (entry: unknown): entry is JournalEntry =>
    Array.isArray(entry) &&
    typeof entry[0] === 'string' &&
    typeof entry[1] === 'string' &&
    (entry.length === 2 || (entry.length === 3 && isValidRow(entry[0], entry[1], entry[2])))
  const endOfLine = (from: number): number => content.indexOf(NEWLINE, from) + 1 || content.length
  const tables: Tables = new Map()
  let start = endOfLine(0)
  let entries = 0
  requireRoomToParse(content.subarray(0, start), path)
  checkHeader(parseLine(content.subarray(0, start)), path)
  for (let line = 2; start < content.length; line++) {
    const bytes = content.subarray(start, endOfLine(start))
    const transaction = parseTransaction(bytes, path)
    // What a crash cut off was never acknowledged. After a power cut, it may read as zeros.
    if (transaction === undefined && bytes.at(-1) !== NEWLINE && /[[\0]/.test(bytes.toString('latin1', 0, 1))) break
    if (!Array.isArray(transaction) || !transaction.every(isEntry)) throw damaged(path, `line ${line}`)
    for (const entry of transaction) applyEntry(tables, entry)
    entries += transaction.length
    start += bytes.length
  }
  return { tables, wholeBytes: start, entries }
}
