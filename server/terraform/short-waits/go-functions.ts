// Go's table of functions, which even a stripped program keeps for its stack traces.
// The layout is that of `pcHeader` and `_func` in Go's runtime package.
import { type Region, readName, readUInt64 } from './elf.ts'
import { UnrecognisedProgram } from './unrecognised-program.ts'

export interface GoFunction {
  name: string
  /** From the start of the program's code. */
  offset: number
  size: number
}

/** The layouts of Go 1.18 and of Go 1.20 and later. These versions also pass arguments in registers. */
const MAGIC_NUMBERS = [0xfffffff0, 0xfffffff1]
const HEADER_SIZE = 72
const INDEX_ENTRY_SIZE = 8

export function readGoFunctions(table: Region): GoFunction[] {
  const header = table.read(0, HEADER_SIZE)
  if (!MAGIC_NUMBERS.includes(header.readUInt32LE(0))) {
    throw new UnrecognisedProgram('it was built with a Go that is older than 1.18, or unknown')
  }
  const between = (start: number, end: number): Buffer => table.read(start, end - start)
  const names = between(readUInt64(header, 32), readUInt64(header, 40))
  const records = between(readUInt64(header, 64), table.size)
  const indexSize = readUInt64(header, 8) * INDEX_ENTRY_SIZE

  const functions: GoFunction[] = []
  for (let entry = 0; entry < indexSize; entry += INDEX_ENTRY_SIZE) {
    const offset = records.readUInt32LE(entry)
    const record = records.readUInt32LE(entry + 4)
    const name = readName(names, records.readUInt32LE(record + 4))
    functions.push({ name, offset, size: records.readUInt32LE(entry + INDEX_ENTRY_SIZE) - offset })
  }
  return functions
}
