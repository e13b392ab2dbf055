import { UnrecognisedProgram } from './unrecognised-program.ts'

// What follows each opcode, sixteen opcodes to a row, for the instructions that a compiler emits:
//   .  nothing       m  a ModRM operand       p  this is a prefix       ?  unknown
//   b  one byte      z  four bytes, or two after the prefix 66          q  as z, or eight bytes after REX.W
//   B  m, then b     Z  m, then z             t, T  as B and Z for `test`, and as m for the rest of the group
const ONE_BYTE_OPCODES = [
  'mmmmbz??mmmmbz??', // 00
  'mmmmbz??mmmmbz??',
  'mmmmbzp?mmmmbzp?',
  'mmmmbzp?mmmmbzp?',
  'pppppppppppppppp', // 40
  '................',
  '???mppp?zZbB????',
  'bbbbbbbbbbbbbbbb',
  'BZ?Bmmmmmmmmmmmm', // 80
  '..........??....',
  '????....bz......',
  'bbbbbbbbqqqqqqqq',
  'BB?.??BZ?.??.b??', // c0
  'mmmm????????????',
  '????????zz?b????',
  'p?pp..tT......mm',
].join('')
const OPCODES_AFTER_0F = [
  '?????.?????.?m??', // 00
  'mmmmmmmmmmmmmmmm',
  '????????mmmmmmmm',
  '????????m?B?????',
  'mmmmmmmmmmmmmmmm', // 40
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmmm',
  'BBBBmmm?????mmmm',
  'zzzzzzzzzzzzzzzz', // 80
  'mmmmmmmmmmmmmmmm',
  '???mBm?????mBmmm',
  'mm?m??mmm?Bmmmmm',
  'mmBmBBBm........', // c0
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmm?',
].join('')

function operandLength(code: Buffer, offset: number): number {
  const modRm = code.readUInt8(offset)
  const mode = modRm >> 6
  if (mode === 3) return 1
  const hasIndexByte = (modRm & 7) === 4
  const base = code.readUInt8(hasIndexByte ? offset + 1 : offset) & 7
  const displacement = mode === 1 ? 1 : mode === 2 || base === 5 ? 4 : 0
  return 1 + Number(hasIndexByte) + displacement
}

/** Where the instruction that starts at an offset ends. It refuses an instruction that it does not know. */
export function instructionEnd(code: Buffer, start: number): number {
  let offset = start
  while (ONE_BYTE_OPCODES[code.readUInt8(offset)] === 'p') offset++
  const prefixes = code.subarray(start, offset)
  const isWide = ((prefixes.at(-1) ?? 0) & 0xf8) === 0x48
  const wordSize = prefixes.includes(0x66) && !isWide ? 2 : 4

  const opcode = code.readUInt8(offset++)
  const form = opcode === 0x0f ? OPCODES_AFTER_0F[code.readUInt8(offset++)] : ONE_BYTE_OPCODES[opcode]
  const hasThirdByte = opcode === 0x0f && [0x38, 0x3a].includes(code.readUInt8(offset - 1))
  if (hasThirdByte) offset++
  const afterOperand = (): number => offset + operandLength(code, offset)
  switch (form) {
    case '.':
      return offset
    case 'b':
      return offset + 1
    case 'z':
      return offset + wordSize
    case 'q':
      return offset + (isWide ? 8 : wordSize)
    case 'm':
      return afterOperand()
    case 'B':
      return afterOperand() + 1
    case 'Z':
      return afterOperand() + wordSize
    case 't':
    case 'T':
      return afterOperand() + ((code.readUInt8(offset) & 0x30) !== 0 ? 0 : form === 't' ? 1 : wordSize)
    default:
      throw new UnrecognisedProgram('it has an unknown instruction in a function that waits')
  }
}
