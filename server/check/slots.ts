import { freemem } from 'node:os'
import pLimit from 'p-limit'

/** A job that waits for time to pass costs no CPU, but holds a provider in memory: allow 2 GB for each. */
const maxSleepers = Math.min(10, Math.floor(freemem() / 2 ** 31))

/** Runs a few jobs at a time. A job that calls `standAside` lets the next one start beside it. */
export function sideBySide<Item, Result>(
  items: readonly Item[],
  jobs: number,
  work: (item: Item, standAside: () => void) => Promise<Result>,
): Promise<Result[]> {
  const [alive, awake] = [pLimit(jobs + maxSleepers), pLimit(jobs)]
  const run = (item: Item): Promise<Result> =>
    new Promise((resolve, reject) => {
      void awake(() => new Promise<void>((release) => void work(item, release).then(resolve, reject).finally(release)))
    })
  const results = items.map((item) => alive(run, item))
  // A failure is passed on only when no job is left that could still use what the caller cleans up.
  return Promise.allSettled(results).then(() => Promise.all(results))
}
