import { createHash } from 'node:crypto'
import { digest, stableGuid } from '../common/digest.ts'
import { RandomSource } from '../common/random-source.ts'
import type { Store, Table } from './store/store.ts'

export const RANDOMNESS_TABLE = 'randomness'
export const DEFAULT_SEED = 1
const SERIES = 'series'
const MAX_SUBJECTS = 20_000

/**
 * Where every generated value comes from. A value depends on the seed, its subject and how many that subject has had,
 * and so not on the order of parallel requests. It also depends on the series, which changes whenever those counts
 * cannot tell what has been handed out: after a restart, after a restore or an import, and when there are too many to keep.
 */
export class Randomness {
  private readonly table: Table<string>
  /** By a hash of the subject, which takes less memory than an ID. */
  private readonly draws = new Map<number, number>()
  private series: string

  constructor(
    store: Store,
    private readonly seed: number = DEFAULT_SEED,
  ) {
    this.table = store.table(RANDOMNESS_TABLE)
    this.series = stableGuid(this.table.get(SERIES) ?? '', 'start')
    // The restored rows may come from another engine with the same seed.
    store.onRestore((isInScope) => {
      if (isInScope(SERIES)) this.beginSeries(this.table.get(SERIES) ?? '')
    })
  }

  about(subject: string): RandomSource {
    return new RandomSource((length) => this.draw(subject, length))
  }

  /** The source of a new ETag, for the resource with this lower-cased ID. */
  newVersion(key: string): string {
    return this.about(`version ${key}`).guid()
  }

  /** Moves on to values that no emulator has given, unless it had the same past and the same `cause`. */
  beginSeries(cause: string): void {
    this.series = stableGuid(this.series, cause)
    this.draws.clear()
    this.saveSeries()
  }

  /** Tells the next start which series has been used. */
  private saveSeries(): void {
    this.table.set(SERIES, this.series)
  }

  private draw(subject: string, outputLength: number): Buffer {
    if (this.draws.size >= MAX_SUBJECTS) this.beginSeries('full')
    // Each time, since the transaction that first saved it may have been undone. The store skips an equal value.
    this.saveSeries()
    const key = digest(subject).readUIntBE(0, 6)
    const turn = this.draws.get(key) ?? 0
    this.draws.set(key, turn + 1)
    return createHash('shake256', { outputLength }).update(`${this.seed} ${this.series} ${turn} ${subject}`).digest()
  }
}
