// JSON of one length can take from one to forty times as much memory, so its room is worked out from what it holds.

import { isAscii } from 'node:buffer'
import { HEAP_BYTES, HeapTooSmall, hasRoom, requireRoom } from './heap.ts'
import { SizeLimit } from './size-limit.ts'
import { BACKSLASH, COMMA, CURLY, OPENING, QUOTE } from './text-limits.ts'
import { UserError } from './user-error.ts'

/** Bytes of heap, on the high side. A key that is new costs a hidden class or a dictionary's entry. */
const COST = { value: 16, text: 16, collection: 64, newKey: 200, weight: 16 }
const WORST_EXPANSION = 100
const [COLON, NINE] = Buffer.from(':9')
const KEYS_REMEMBERED = 2 ** 16

/** What the text and its parsed form take together. */
function parsingBytes(bytes: Buffer): number {
  const knownKeys = new Int32Array(KEYS_REMEMBERED)
  const perCharacter = isAscii(bytes) ? 1 : 2
  let total = bytes.length * perCharacter
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number
    if (byte === COMMA) total += COST.value
    else if ((byte | CURLY) === OPENING) total += COST.collection
    else if (byte === QUOTE) {
      const start = ++at
      let hash = 1
      for (; at < bytes.length && bytes[at] !== QUOTE; at += bytes[at] === BACKSLASH ? 2 : 1) {
        hash = (Math.imul(hash, 31) + (bytes[at] as number)) | 0
      }
      const slot = hash & (KEYS_REMEMBERED - 1)
      if (bytes[at + 1] !== COLON) total += COST.text + at - start
      // A number as a key needs a dictionary of its own in each object.
      else if (knownKeys[slot] !== hash || (bytes[start] as number) <= (NINE as number)) {
        knownKeys[slot] = hash
        total += COST.newKey + at - start
      }
    }
  }
  return total
}

/** Throws a `HeapTooSmall` for JSON text that could not be parsed in the heap that is left. */
export function requireRoomToParse(bytes: Buffer, subject: string): void {
  if (!hasRoom(bytes.length * WORST_EXPANSION)) requireRoom(parsingBytes(bytes), subject)
}

/** The same for a copy of data. What it holds twice counts twice, and a ring counts as too deep. */
export function requireRoomToCopy(data: unknown, subject: string, maxDepth: number): void {
  const maxValues = HEAP_BYTES / COST.weight
  const size: SizeLimit = new SizeLimit({
    maxDepth,
    maxValues,
    slotsPerValue: 1,
    refusal: (excess: string): Error =>
      size.count > maxValues ? new HeapTooSmall(subject) : new UserError(`${subject} ${excess}.`),
  })
  size.admit(data)
  requireRoom(size.count * COST.weight, subject)
}
