import { hash } from 'node:crypto'

/** `FAUXZURE_FUZZ=50` makes every seeded test of this folder that many times longer. */
export const EFFORT = Number(process.env.FAUXZURE_FUZZ ?? 1)
export const TIME_LIMIT_MS = 300_000 * EFFORT
export const SEED = Number(process.env.FAUXZURE_SEED ?? 1)

/** Seeded choices, for tests in which each step depends on what the steps before it did. */
export function seeded(seed = SEED) {
  let drawn = 0
  const below = (count: number): number => hash('sha1', `${seed}/${drawn++}`, 'buffer').readUInt32BE() % count
  return { below, pick: (items) => items[below(items.length)], oneIn: (count) => below(count) === 0 }
}
