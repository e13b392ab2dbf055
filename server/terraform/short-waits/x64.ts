import { type Call, type Processor, SLEEP_FLOOR_NS, SLEEP_SHIFT } from './processor.ts'
import { DAMAGED, UnrecognisedProgram } from './unrecognised-program.ts'
import { instructionEnd } from './x64-lengths.ts'

const CALL = 0xe8
const JUMP = 0xe9
const BRANCH_SIZE = 5
/** rax and rbx. */
const ARGUMENT_REGISTERS = [0, 3] as const

function withInt32(opcode: number, value: number): Buffer {
  const bytes = Buffer.alloc(5, opcode)
  bytes.writeInt32LE(value, 1)
  return bytes
}

function encodeBranch(opcode: number, { offset, target }: Call): Buffer {
  return withInt32(opcode, target - offset - BRANCH_SIZE)
}

function findCalls(code: Buffer, start: number, targets: readonly number[]): Call[] {
  const lookalikes: Call[] = []
  for (let at = code.indexOf(CALL); at >= 0 && at + BRANCH_SIZE <= code.length; at = code.indexOf(CALL, at + 1)) {
    const target = start + at + BRANCH_SIZE + code.readInt32LE(at + 1)
    if (targets.includes(target)) lookalikes.push({ offset: start + at, target })
  }
  if (lookalikes.length === 0) return []

  // The same bytes could lie inside another instruction. Go keeps no data among x64 code, so decoding tells.
  const instructionStarts = new Set<number>()
  let at = 0
  for (; at < code.length; at = instructionEnd(code, at)) instructionStarts.add(start + at)
  if (at !== code.length) throw new UnrecognisedProgram(DAMAGED)
  return lookalikes.filter(({ offset }) => instructionStarts.has(offset))
}

function encodeShortener({ offset, target }: Call, durationArgument: 0 | 1): Buffer {
  const duration = ARGUMENT_REGISTERS[durationArgument]
  const arithmetic = Buffer.concat([
    withInt32(0xb9, SLEEP_FLOOR_NS), // mov ecx, floor
    Buffer.of(0x48, 0x39, 0xc8 | duration), // cmp duration, rcx
    Buffer.of(0x48, 0x0f, 0x4c, 0xc8 | duration), // cmovl rcx, duration
    Buffer.of(0x48, 0xc1, 0xf8 | duration, SLEEP_SHIFT), // sar duration, shift
    Buffer.of(0x48, 0x39, 0xc8 | duration), // cmp duration, rcx
    Buffer.of(0x48, 0x0f, 0x4c, 0xc1 | (duration << 3)), // cmovl duration, rcx
  ])
  return Buffer.concat([arithmetic, encodeBranch(JUMP, { offset: offset + arithmetic.length, target })])
}

export const x64: Processor = {
  entryFunction: '_rt0_amd64_linux',
  findCalls,
  encodeCall: (call): Buffer => encodeBranch(CALL, call),
  encodeShortener,
}
