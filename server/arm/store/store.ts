import { requireRoom } from '../../common/heap.ts'
import { StateFolder, type StoreFailure } from './state-folder.ts'
import { applyEntry, damaged, type RowCheck, type Tables } from './state-format.ts'

const EDITS_BETWEEN_CHECKS = 256
/** What committing it or undoing it will take. */
const BYTES_TO_END_AN_EDIT = 500

/** One key's step within a transaction. Stored values are never changed in place, so both sides stay valid. */
export interface Edit<Value = unknown> {
  readonly table: string
  readonly key: string
  readonly before: Value | undefined
  readonly after: Value | undefined
}

/** A named part of the store. Values are JSON; replace one rather than changing it. */
export interface Table<Value> {
  readonly size: number
  get(key: string): Value | undefined
  set(key: string, value: Value): void
  delete(key: string): void
  entries(): Iterable<[string, Value]>
}

/** All state, in memory, with atomic transactions. Given a folder, it is durable. */
export class Store {
  private readonly folder: StateFolder | undefined
  private readonly tables: Tables
  private readonly watchers = new Map<string, (edit: Edit) => void>()
  private readonly commitListeners: ((edits: readonly Edit[]) => void)[] = []
  private readonly restoreListeners: ((isInScope: (key: string) => boolean) => void)[] = []
  private edits: Edit[] = []
  private depth = 0
  private lastLoss: { version: number; failure: StoreFailure } | undefined
  /** Counts committed transactions. */
  version = 0

  constructor(folder?: string, isValidRow: RowCheck = (): boolean => true) {
    this.folder = folder === undefined ? undefined : new StateFolder(folder, isValidRow, this.setBack.bind(this))
    this.tables = this.folder?.tables ?? new Map()
  }

  table<Value>(name: string): Table<Value> {
    const rows = (this.tables.get(name) ?? new Map()) as Map<string, Value>
    this.tables.set(name, rows)
    return {
      get size(): number {
        return rows.size
      },
      get: (key: string): Value | undefined => rows.get(key),
      set: (key: string, value: Value): void => this.edit({ table: name, key, before: rows.get(key), after: value }),
      delete: (key: string): void => this.edit({ table: name, key, before: rows.get(key), after: undefined }),
      entries: (): Iterable<[string, Value]> => rows.entries(),
    }
  }

  /**
   * Tells an index of each row of a table: those there now, and every later edit, including its undoing.
   * A watcher refuses a row by throwing, and must not have changed anything by then.
   */
  watch<Value>(table: string, watcher: (edit: Edit<Value>) => void): void {
    this.watchers.set(table, watcher as (edit: Edit) => void)
    for (const [key, after] of this.table<Value>(table).entries()) {
      try {
        watcher({ table, key, before: undefined, after })
      } catch (error) {
        throw this.folder ? damaged(this.folder.path, key) : error
      }
    }
  }

  onCommit(listener: (edits: readonly Edit[]) => void): void {
    this.commitListeners.push(listener)
  }

  /** The listener runs at the end of each `restore`, within its transaction. */
  onRestore(listener: (isInScope: (key: string) => boolean) => void): void {
    this.restoreListeners.push(listener)
  }

  /** Runs synchronous work as a whole: if it throws, none of its edits remain. Transactions nest. */
  transaction<Result>(work: () => Result): Result {
    const savepoint = this.edits.length
    let result: Result
    this.depth++
    try {
      result = work()
      if (this.depth === 1 && this.edits.length > 0) this.folder?.add(this.edits)
    } catch (error) {
      this.undoTo(savepoint)
      throw error
    } finally {
      this.depth--
    }
    if (this.depth === 0 && this.edits.length > 0) {
      const { edits } = this
      this.edits = []
      this.announce(edits)
    }
    return result
  }

  /** Runs work to see its result or its refusal, and keeps none of its edits. */
  rehearse<Result>(work: () => Result): Result {
    return this.transaction(() => {
      const savepoint = this.edits.length
      const result = work()
      this.undoTo(savepoint)
      return result
    })
  }

  /** The present content. It is cheap, since it shares the values. */
  capture(): Tables {
    return new Map([...this.tables].map(([name, rows]) => [name, new Map(rows)]))
  }

  /** Makes the content equal to `tables`, in one transaction. `isInScope` limits that to some keys. */
  restore(tables: Tables, isInScope: (key: string) => boolean = (): boolean => true): void {
    this.transaction(() => {
      for (const name of new Set([...this.tables.keys(), ...tables.keys()])) {
        const table = this.table(name)
        const wanted = tables.get(name) ?? new Map<string, unknown>()
        for (const [key] of [...table.entries()]) if (isInScope(key) && !wanted.has(key)) table.delete(key)
        for (const [key, value] of wanted) if (isInScope(key)) table.set(key, value)
      }
      for (const listener of this.restoreListeners) listener(isInScope)
    })
  }

  /** Whether `flush` would have nothing to wait for and nothing to report. */
  isFlushed(since: number): boolean {
    return !this.folder?.lastFlush && (this.lastLoss?.version ?? 0) <= since
  }

  /**
   * Resolves once every committed transaction is on the disk. A failed flush undoes all that is not on the disk, and so
   * rejects for whoever has seen the store since the version `since`.
   */
  async flush(since = this.version): Promise<void> {
    const failure =
      this.lastLoss && this.lastLoss.version > since ? this.lastLoss.failure : await this.folder?.lastFlush
    if (failure) throw failure
  }

  async close(): Promise<void> {
    await this.folder?.close()
  }

  private setBack(lost: Edit[], failure: StoreFailure): void {
    this.announce(this.undo(lost))
    this.lastLoss = { version: this.version, failure }
  }

  private edit(edit: Edit): void {
    if (edit.before === edit.after) return
    if (edit.after !== undefined && (this.edits.length + 1) % EDITS_BETWEEN_CHECKS === 0) {
      requireRoom(this.edits.length * BYTES_TO_END_AN_EDIT, 'This write')
    }
    this.transaction(() => {
      this.apply(edit)
      this.edits.push(edit)
    })
  }

  private apply(edit: Edit): void {
    applyEntry(this.tables, [edit.table, edit.key, edit.after])
    try {
      this.watchers.get(edit.table)?.(edit)
    } catch (error) {
      applyEntry(this.tables, [edit.table, edit.key, edit.before])
      throw error
    }
  }

  private undoTo(savepoint: number): void {
    this.undo(this.edits.splice(savepoint))
  }

  private undo(edits: Edit[]): Edit[] {
    const reversed = edits.reverse().map((edit) => ({ ...edit, before: edit.after, after: edit.before }))
    for (const edit of reversed) this.apply(edit)
    return reversed
  }

  private announce(edits: readonly Edit[]): void {
    this.version++
    for (const listener of this.commitListeners) listener(edits)
  }
}
