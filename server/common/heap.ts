// Node ends a process whose heap is full, and nothing can catch that. So large work asks for room before it starts.
import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { UserError } from './user-error.ts'

const MB = 2 ** 20
/** The rest is for the work between two checks. */
const USABLE_SHARE = 0.85
/** Work that only just fits after a collection would ask for the next one at once. */
const SHARE_AFTER_COLLECTING = 0.8

export class HeapTooSmall extends UserError {
  constructor(subject: string) {
    const megabytes = Math.round(HEAP_BYTES / MB)
    super(
      `${subject} needs more memory than is left in Node's heap of ${megabytes} MB, so nothing was changed. ` +
        `To allow more, set NODE_OPTIONS=--max-old-space-size=${2 * megabytes}.`,
    )
  }
}

function chosenBytes(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
  const megabytes = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1]
  return Number(megabytes) * MB || Number.POSITIVE_INFINITY
}

/** V8's own figure includes the young generation, which keeps nothing for long and can be half of a heap that is set small. */
export const HEAP_BYTES = Math.min(getHeapStatistics().heap_size_limit, chosenBytes())

/** Garbage counts as used, so this may say no to what would fit. */
export function hasRoom(bytes: number, share = USABLE_SHARE): boolean {
  return getHeapStatistics().used_heap_size + bytes <= HEAP_BYTES * share
}

function collectGarbage(): void {
  if (globalThis.gc) return void globalThis.gc()
  setFlagsFromString('--expose-gc')
  runInNewContext('gc()')
  setFlagsFromString('--no-expose-gc')
}

/** Throws a `HeapTooSmall` that begins with `subject`, unless the heap can take so many more bytes. */
export function requireRoom(bytes: number, subject: string): void {
  if (hasRoom(bytes)) return
  if (bytes < HEAP_BYTES * SHARE_AFTER_COLLECTING) collectGarbage()
  if (!hasRoom(bytes, SHARE_AFTER_COLLECTING)) throw new HeapTooSmall(subject)
}
