import { BACKSLASH, CLOSING, COMMA, CURLY, OPENING, QUOTE } from './text-limits.ts'

const [LIST_START, LIST_END, NOTHING] = [Buffer.from('['), Buffer.from(']'), Buffer.alloc(0)]

/** Cuts the JSON text of a list, between its items, into lists of at least `length` bytes. Damage stays in its piece. */
export function* piecesOfList(bytes: Buffer, length: number): Generator<Buffer> {
  let [start, depth, isInString] = [0, 0, false]
  const piece = (end: number, closing: Buffer): Buffer =>
    Buffer.concat([start > 0 ? LIST_START : NOTHING, bytes.subarray(start, end), closing])
  for (let at = 0; at < bytes.length && bytes.length - start > length; at++) {
    const byte = bytes[at] as number
    if (byte === QUOTE) isInString = !isInString
    else if (isInString) at += byte === BACKSLASH ? 1 : 0
    else if ((byte | CURLY) === OPENING) depth++
    else if ((byte | CURLY) === CLOSING) depth--
    else if (byte === COMMA && depth === 1 && at - start >= length) {
      yield piece(at, LIST_END)
      start = at + 1
    }
  }
  yield start === 0 ? bytes : piece(bytes.length, NOTHING)
}
