import fs from 'node:fs'
import { dirname } from 'node:path'
import type { SyncAdapter } from 'lowdb'
import { HEADER_LINE, type JournalEntry, NEWLINE, parseState, type RowCheck, type Tables } from './state-format.ts'

const SMALLEST_COMPACTED_BYTES = 4 * 1024 * 1024

/**
 * A lowdb adapter for the state file. `append` costs the same at any size; lowdb's `write` compacts the file.
 * @internal It stays out of the shipped types, whose users do not have lowdb.
 */
export class Journal implements SyncAdapter<Tables> {
  private descriptor = -1
  private bytes = 0
  private compactedBytes = 0
  /** The file goes on after `bytes`, with something that does not count. */
  private hasRemnant = false
  /** An editor has taken the last line's end away. */
  private lacksLineEnd = false

  constructor(
    readonly path: string,
    private readonly isValidRow: RowCheck,
  ) {}

  get isWorthCompacting(): boolean {
    return this.bytes > 2 * Math.max(this.compactedBytes, SMALLEST_COMPACTED_BYTES)
  }

  /** Changes nothing in the file. */
  read(): Tables | null {
    if (!fs.existsSync(this.path)) return null
    const content = fs.readFileSync(this.path)
    const { tables, wholeBytes, entries } = parseState(content, this.path, this.isValidRow)
    const live = [...tables.values()].reduce((sum, table) => sum + table.size, 0)
    this.descriptor = fs.openSync(this.path, 'r+')
    this.bytes = wholeBytes
    this.compactedBytes = (wholeBytes * live) / Math.max(entries, 1)
    this.hasRemnant = wholeBytes < content.length
    this.lacksLineEnd = content[wholeBytes - 1] !== NEWLINE
    return tables
  }

  /** Replaces the file in one durable step, or throws and leaves it as it was. */
  write(tables: Tables): void {
    const draft = `${this.path}.new`
    // A failed attempt is repeated only once the file has doubled.
    this.compactedBytes = this.bytes
    const descriptor = fs.openSync(draft, 'w', 0o600)
    try {
      writeRows(descriptor, tables)
      fs.fdatasyncSync(descriptor)
      fs.renameSync(draft, this.path)
    } catch (error) {
      fs.closeSync(descriptor)
      fs.rmSync(draft, { force: true })
      throw error
    }
    this.close()
    this.descriptor = descriptor
    this.bytes = this.compactedBytes = fs.fstatSync(descriptor).size
    this.hasRemnant = false
    this.lacksLineEnd = false
    syncFolder(dirname(this.path))
  }

  /** Puts transactions on the disk, or rejects and leaves the file as it was. Nothing else may run until it ends. */
  async append(transactions: readonly JournalEntry[][]): Promise<void> {
    const added = Buffer.concat([Buffer.from(this.lacksLineEnd ? '\n' : ''), ...transactions.flatMap(lineOf)])
    try {
      if (this.hasRemnant) fs.ftruncateSync(this.descriptor, this.bytes)
      this.hasRemnant = false
      for (let written = 0; written < added.length;) {
        written += fs.writeSync(this.descriptor, added, written, added.length - written, this.bytes + written)
      }
      await new Promise<void>((resolve, reject) => {
        fs.fdatasync(this.descriptor, (error) => (error ? reject(error) : resolve()))
      })
    } catch (error) {
      this.cutBack()
      throw error
    }
    this.bytes += added.length
    this.lacksLineEnd = false
  }

  close(): void {
    if (this.descriptor >= 0) fs.close(this.descriptor, () => undefined)
    this.descriptor = -1
  }

  private cutBack(): void {
    try {
      fs.ftruncateSync(this.descriptor, this.bytes)
    } catch {
      this.hasRemnant = true
    }
  }
}

/** In pieces, so that a large transaction is never on the heap as one text. */
function lineOf(entries: readonly JournalEntry[]): Buffer[] {
  const pieces = entries.map((entry, index) => Buffer.from(`${index === 0 ? '[' : ','}${JSON.stringify(entry)}`))
  return [...pieces, Buffer.from(']\n')]
}

function writeRows(descriptor: number, tables: Tables): void {
  let chunk = HEADER_LINE
  for (const [name, table] of tables) {
    for (const [key, value] of table) {
      chunk += `${JSON.stringify([[name, key, value]])}\n`
      if (chunk.length < 1_000_000) continue
      fs.writeFileSync(descriptor, chunk)
      chunk = ''
    }
  }
  fs.writeFileSync(descriptor, chunk)
}

/** Makes a rename durable, where the system can: Windows and some shared folders cannot flush a folder. */
function syncFolder(folder: string): void {
  let descriptor: number | undefined
  try {
    descriptor = fs.openSync(folder, 'r')
    fs.fsyncSync(descriptor)
  } catch {
    // The rename has happened, so the write cannot be reported as failed.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor)
  }
}
