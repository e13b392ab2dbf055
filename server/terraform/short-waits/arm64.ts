import { type Call, type Processor, SLEEP_FLOOR_NS, SLEEP_SHIFT } from './processor.ts'
import { UnrecognisedProgram } from './unrecognised-program.ts'

const CALL = 0x94000000
const JUMP = 0x14000000
const DISTANCE_BITS = 0x03ffffff
const BRANCH_REACH = 2 ** 27
const WORD_SIZE = 4

function encodeWords(words: number[]): Buffer {
  const bytes = Buffer.alloc(words.length * WORD_SIZE)
  for (const [index, word] of words.entries()) bytes.writeUInt32LE(word >>> 0, index * WORD_SIZE)
  return bytes
}

function branch(opcode: number, { offset, target }: Call): number {
  if (Math.abs(target - offset) >= BRANCH_REACH) throw new UnrecognisedProgram('its code is too large')
  return opcode | (((target - offset) / WORD_SIZE) & DISTANCE_BITS)
}

/** Go keeps constants among arm64 code, where one could look like a call. The loads of them tell where they are. */
function constantsLoadedBy(word: number, offset: number): number[] {
  const isLoad = (word & 0x3b000000) === 0x18000000
  if (!isLoad) return []
  const first = offset + ((word << 8) >> 13) * WORD_SIZE
  const isTwoWords = word >>> 30 === 1
  return isTwoWords ? [first, first + WORD_SIZE] : [first]
}

function findCalls(code: Buffer, start: number, targets: readonly number[]): Call[] {
  const lookalikes: Call[] = []
  const constants: number[] = []
  for (let offset = start; offset < start + code.length; offset += WORD_SIZE) {
    const word = code.readUInt32LE(offset - start)
    constants.push(...constantsLoadedBy(word, offset))
    if (word >>> 26 !== CALL >>> 26) continue
    const target = offset + ((word << 6) >> 6) * WORD_SIZE
    if (targets.includes(target)) lookalikes.push({ offset, target })
  }
  return lookalikes.filter(({ offset }) => !constants.includes(offset))
}

/** The number of an argument is also that of its register. */
function encodeShortener({ offset, target }: Call, duration: 0 | 1): Buffer {
  const arithmetic = [
    0x52800002 | ((SLEEP_FLOOR_NS & 0xffff) << 5), // movz w2, floor's low half
    0x72a00002 | ((SLEEP_FLOOR_NS >>> 16) << 5), // movk w2, floor's high half
    0xeb02001f | (duration << 5), // cmp duration, x2
    0x9a82b002 | (duration << 5), // csel x2, duration, x2, lt
    0x9340fc00 | (SLEEP_SHIFT << 16) | (duration << 5) | duration, // asr duration, duration, shift
    0xeb02001f | (duration << 5), // cmp duration, x2
    0x9a80b040 | (duration << 16) | duration, // csel duration, x2, duration, lt
  ]
  return encodeWords([...arithmetic, branch(JUMP, { offset: offset + arithmetic.length * WORD_SIZE, target })])
}

export const arm64: Processor = {
  entryFunction: '_rt0_arm64_linux',
  findCalls,
  encodeCall: (call): Buffer => encodeWords([branch(CALL, call)]),
  encodeShortener,
}
