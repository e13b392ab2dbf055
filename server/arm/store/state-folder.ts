import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { LowSync } from 'lowdb'
import { UserError } from '../../common/user-error.ts'
import { Journal } from './journal.ts'
import { FolderLock } from './lock.ts'
import type { JournalEntry, RowCheck, Tables } from './state-format.ts'
import type { Edit } from './store.ts'

export const STATE_FILE = 'state.jsonl'

export class StoreFailure extends Error {}

/** Creates a folder that git ignores. One that already holds the user's files keeps its place in git. */
export function createStateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (readdirSync(folder).length === 0) writeFileSync(join(folder, '.gitignore'), '*\n')
}

export function unusableStateFolder(folder: string, error: unknown): UserError {
  const cause = (error as Error).message
  return new UserError(`Fauxzure cannot keep its state in ${folder}: ${cause}. Name another folder with --state.`)
}

function toEntry({ table, key, after }: Edit): JournalEntry {
  return after === undefined ? [table, key] : [table, key, after]
}

/** A flush ends with its failure, if it has one. It never rejects, since nobody may be waiting for it. */
type Flush = Promise<StoreFailure | undefined>

/**
 * Keeps a store's transactions on the disk, in a folder that is locked against other processes. One flush runs at a
 * time, and all transactions that arrive meanwhile share the next.
 */
export class StateFolder {
  private readonly database: LowSync<Tables>
  private readonly journal: Journal
  private readonly lock: FolderLock | undefined
  private waiting: (readonly Edit[])[] = []
  private running: Flush | undefined
  private next: Flush | undefined
  private isClosed = false

  /** `onLoss` must undo the edits that a failed flush has lost: its own, and all later ones. */
  constructor(
    folder: string,
    isValidRow: RowCheck,
    private readonly onLoss: (lost: Edit[], failure: StoreFailure) => void,
  ) {
    this.journal = new Journal(join(folder, STATE_FILE), isValidRow)
    this.database = new LowSync(this.journal, new Map())
    try {
      createStateFolder(folder)
      this.lock = new FolderLock(folder)
      if (existsSync(this.journal.path)) this.database.read()
      else this.database.write()
    } catch (error) {
      this.lock?.release()
      throw error instanceof UserError ? error : unusableStateFolder(folder, error)
    }
  }

  /** The store changes these in place, and a compaction writes them. */
  get tables(): Tables {
    return this.database.data
  }

  get path(): string {
    return this.journal.path
  }

  /** The flush that ends when all that was added is on the disk. Undefined if it is there already. */
  get lastFlush(): Flush | undefined {
    return this.next ?? this.running
  }

  add(edits: readonly Edit[]): void {
    if (this.isClosed) throw this.failure(new Error('the emulator has stopped'))
    this.waiting.push(edits)
    this.next ??= this.flushAfter(this.running)
  }

  /** Gives the folder back, at once if no flush is left. Later writes fail. */
  async close(): Promise<void> {
    this.isClosed = true
    if (this.lastFlush) await this.lastFlush
    this.journal.close()
    this.lock?.release()
  }

  private async flushAfter(earlier: Flush | undefined): Flush {
    const earlierFailure = await earlier
    if (earlierFailure) return earlierFailure
    const transactions = this.waiting
    this.waiting = []
    this.running = this.next
    this.next = undefined
    try {
      await this.write(transactions)
      this.running = undefined
      return undefined
    } catch (error) {
      const failure = this.failure(error as Error)
      this.running = this.next = undefined
      this.onLoss([...transactions, ...this.waiting.splice(0)].flat(), failure)
      return failure
    }
  }

  private async write(transactions: readonly (readonly Edit[])[]): Promise<void> {
    this.lock?.confirm()
    if (this.journal.isWorthCompacting && this.compact()) return
    await this.journal.append(transactions.map((edits) => edits.map(toEntry)))
  }

  private compact(): boolean {
    try {
      this.database.write()
      return true
    } catch {
      // The journal is whole without it, and appending reports a disk that is really full.
      return false
    }
  }

  private failure(cause: Error): StoreFailure {
    return new StoreFailure(`Fauxzure could not write ${this.path}: ${cause.message}`, { cause })
  }
}
