import { arm64 } from './arm64.ts'
import type { Elf, Section } from './elf.ts'
import { type GoFunction, readGoFunctions } from './go-functions.ts'
import type { KnownSleeps } from './known-sleeps.ts'
import type { Call, Processor } from './processor.ts'
import { UnrecognisedProgram } from './unrecognised-program.ts'
import { x64 } from './x64.ts'

export interface Patch {
  /** In the file. */
  position: number
  bytes: Buffer
}

interface GoProgram {
  processor: Processor
  code: Section
  functions: GoFunction[]
}

/** By ELF's number for the processor. */
const PROCESSORS = new Map<number, Processor>([
  [62, x64],
  [183, arm64],
])

/** Which argument of each is the duration. Where Go inlines `time.After`, a call of `time.NewTimer` is left. */
const DURATION_ARGUMENTS = new Map<string, 0 | 1>([
  ['time.Sleep', 0],
  ['time.After', 0],
  ['time.NewTimer', 0],
  ['time.(*Timer).Reset', 1],
])

/** Only debuggers call it, and it is written in assembly, where Go never preempts and so never looks at the stack. */
const SPARE_FUNCTION = 'runtime.debugCallV2'

function readGoProgram({ machine, entryAddress, sections }: Elf): GoProgram {
  const processor = PROCESSORS.get(machine)
  if (!processor) throw new UnrecognisedProgram('it is for neither x64 nor arm64')
  const code = sections.find(({ name }) => name === '.text')
  const table = sections.find(({ name }) => name.endsWith('.gopclntab'))
  if (!code || !table) throw new UnrecognisedProgram('it is not a Go program')

  const functions = readGoFunctions(table)
  // Proves that the table's offsets count from the start of the section, which is not so after a C linker.
  const entry = functions.find(({ offset }) => code.address + offset === entryAddress)
  if (entry?.name !== processor.entryFunction) throw new UnrecognisedProgram('Go did not link it for Linux')
  return { processor, code, functions }
}

function findSleeps({ processor, code, functions }: GoProgram, known: KnownSleeps, timers: GoFunction[]): Call[] {
  const callsIn = ({ offset, size }: GoFunction, targets: number[]): Call[] =>
    processor.findCalls(code.read(offset, size), offset, targets)
  const anyTimer = timers.map(({ offset }) => offset)
  const onlySleep = timers.filter(({ name }) => name === 'time.Sleep').map(({ offset }) => offset)

  const inWaitFunctions = [...known.required, ...known.optional].flatMap((wait) => {
    const found = functions.filter(({ name }) => wait.name.test(name)).map((caller) => callsIn(caller, anyTimer))
    if (found.length === 0 && known.required.includes(wait)) throw new UnrecognisedProgram(`it lacks ${wait.title}`)
    if (found.length === 0) return []
    // A method can come with a wrapper of nearly the same name, which starts no timer.
    const counts = new Set(found.map((calls) => calls.length).filter((count) => count > 0))
    if (counts.size !== 1 || !counts.has(wait.timerCount)) {
      throw new UnrecognisedProgram(`its ${wait.title} waits in an unknown way`)
    }
    return found.flat()
  })
  // On arm64, a call from more than 128 MB away goes through a shared trampoline. Such a sleep keeps its length.
  const sleepers = functions.filter(({ name }) => known.sleepingPackages?.test(name))
  return [...inWaitFunctions, ...sleepers.flatMap((caller) => callsIn(caller, onlySleep))]
}

/** The changes that send each known sleep through a few instructions that shorten it. */
export function planPatches(elf: Elf, known: KnownSleeps): Patch[] {
  const program = readGoProgram(elf)
  const { processor, code, functions } = program
  const timers = functions.filter(({ name }) => DURATION_ARGUMENTS.has(name))
  const sleeps = findSleeps(program, known, timers)
  const spare = functions.find(({ name }) => name === SPARE_FUNCTION)
  if (!spare) throw new UnrecognisedProgram(`it lacks ${SPARE_FUNCTION}`)

  const patches: Patch[] = []
  let free = spare.offset
  for (const timer of timers) {
    const shortener = processor.encodeShortener(
      { offset: free, target: timer.offset },
      DURATION_ARGUMENTS.get(timer.name) ?? 0,
    )
    patches.push({ position: code.position + free, bytes: shortener })
    for (const { offset } of sleeps.filter(({ target }) => target === timer.offset)) {
      patches.push({ position: code.position + offset, bytes: processor.encodeCall({ offset, target: free }) })
    }
    free += shortener.length
  }
  if (free > Math.min(spare.offset + spare.size, code.size))
    throw new UnrecognisedProgram(`its ${SPARE_FUNCTION} is too small`)
  return patches
}
