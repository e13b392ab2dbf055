// Assembles a tiny Linux program that is laid out like a provider built by Go. It runs each of its callers once, and its
// stand-ins for Go's timers print the duration that they are given instead of waiting.
import fs from 'node:fs'
import { join } from 'node:path'
import { writeCopyWithShortWaits } from '../../server/terraform/short-waits/copy.ts'

export type Architecture = 'x64' | 'arm64'

export interface Caller {
  name: string
  calls: [timer: string, nanoseconds: bigint][]
  /** Adds a constant whose bytes are those of a call of `time.Sleep`. */
  hasDecoy?: boolean
}

export const SECOND = 1_000_000_000n
export const RESET = 'time.(*Timer).Reset'
const TIMERS = ['time.Sleep', 'time.After', 'time.NewTimer', RESET]
const FUNCTION_SIZE = 256
const BASE_ADDRESS = 0x400000
const CODE_POSITION = 512

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex')
const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer)
const longs = (...values: (number | bigint)[]) => Buffer.from(BigInt64Array.from(values, BigInt).buffer)

/** A piece of code, given the distance from its first byte to a function. */
type Piece = (distanceTo: (name: string) => number) => Buffer

const x64Call = (distance: number) => Buffer.concat([hex('e8'), words(distance - 5)])
const arm64Call = (distance: number) => 0x94000000 | ((distance / 4) & 0x3ffffff)

const assemblers = {
  x64: {
    machine: 62,
    entry: '_rt0_amd64_linux',
    padding: 0xcc,
    enter: hex(''),
    leave: hex('c3'),
    exit: hex('b8 3c000000 31ff 0f05'),
    call: x64Call,
    // mov rax or rbx, value
    load: (argument: number, value: bigint) => Buffer.concat([hex(argument ? '48bb' : '48b8'), longs(value)]),
    // push rax or rbx; write(1, rsp, 8); pop; ret
    print: (argument: number) => hex(`${argument ? 53 : 50} b801000000 bf01000000 4889e6 ba08000000 0f05 58 c3`),
    // mov dword [rsp - 0x18], constant
    decoy: (distance: number) => Buffer.concat([hex('c7 44 24'), x64Call(distance - 3)]),
  },
  arm64: {
    machine: 183,
    entry: '_rt0_arm64_linux',
    padding: 0,
    enter: words(0xaa1e03f3), // mov x19, x30
    leave: words(0xd65f0260), // ret x19
    exit: words(0xd2800000, 0xd2800ba8, 0xd4000001),
    call: (distance: number) => words(arm64Call(distance)),
    // ldr x0 or x1, value; jump over the value
    load: (argument: number, value: bigint) => Buffer.concat([words(0x58000040 | argument, 0x14000003), longs(value)]),
    // push x0 or x1; write(1, sp, 8); pop; ret
    print: (argument: number) =>
      words(0xf81f0fe0 | argument, 0xd2800020, 0x910003e1, 0xd2800102, 0xd2800808, 0xd4000001, 0x910043ff, 0xd65f03c0),
    // ldr x3, constant; jump over the constant, whose upper half is the decoy
    decoy: (distance: number) => words(0x58000043, 0x14000003, 0, arm64Call(distance - 12)),
  },
}

function functionsOf(architecture: Architecture, callers: Caller[]): [string, Piece[]][] {
  const { entry, enter, leave, exit, call, load, print, decoy } = assemblers[architecture]
  const argumentOf = (timer: string) => Number(timer === RESET)
  const callOf =
    (name: string): Piece =>
    (distanceTo) =>
      call(distanceTo(name))
  const bodyOf = ({ calls, hasDecoy }: Caller): Piece[] => [
    () => enter,
    (distanceTo) => (hasDecoy ? decoy(distanceTo('time.Sleep')) : hex('')),
    ...calls.flatMap(([timer, duration]) => [() => load(argumentOf(timer), duration), callOf(timer)]),
    () => leave,
  ]
  return [
    [entry, [...callers.map(({ name }) => callOf(name)), () => exit]],
    ['runtime.debugCallV2', []],
    ...TIMERS.map((timer): [string, Piece[]] => [timer, [() => print(argumentOf(timer))]]),
    ...callers.map((caller): [string, Piece[]] => [caller.name, bodyOf(caller)]),
  ]
}

function functionTable(names: string[]): Buffer {
  const text = Buffer.from(names.map((name) => `${name}\0`).join(''))
  const textEnd = 72 + text.length
  const header = Buffer.concat([hex('f1ffffff 0000 01 08'), longs(names.length, 0, 0, 72, ...Array(4).fill(textEnd))])
  const indexSize = names.length * 8 + 4
  const index = names.map((_, number) => words(number * FUNCTION_SIZE, indexSize + number * 8))
  const records = names.map((name, number) => words(number * FUNCTION_SIZE, text.indexOf(`${name}\0`)))
  return Buffer.concat([header, text, ...index, words(names.length * FUNCTION_SIZE), ...records])
}

function elfFile(machine: number, code: Buffer, table: Buffer): Buffer {
  const sectionNames = Buffer.from('\0.text\0.gopclntab\0.shstrtab\0')
  const contents = Object.entries({ '.text': code, '.gopclntab': table, '.shstrtab': sectionNames })
  let end = CODE_POSITION
  const sections = contents.map(([name, { length }]) => {
    const start = end
    end += length
    return Buffer.concat([words(sectionNames.indexOf(name), 1), longs(0, BASE_ADDRESS + start, start, length, 0, 0, 0)])
  })
  const headers = Buffer.concat([
    hex('7f454c46 02010100 0000000000000000'),
    words(2 | (machine << 16), 1),
    longs(BASE_ADDRESS + CODE_POSITION, 64, 120),
    hex('00000000 4000 3800 0100 4000 0400 0300'),
    // One segment maps the whole file.
    words(1, 5),
    longs(0, BASE_ADDRESS, BASE_ADDRESS, end, end, 0x10000),
    Buffer.alloc(64),
    ...sections,
  ])
  return Buffer.concat([Buffer.concat([headers], CODE_POSITION), code, table, sectionNames])
}

export function assemble(architecture: Architecture, callers: Caller[]): Buffer {
  const { machine, padding } = assemblers[architecture]
  const functions = functionsOf(architecture, callers)
  const names = functions.map(([name]) => name)
  const code = Buffer.alloc(names.length * FUNCTION_SIZE, padding)
  for (const [number, [, pieces]] of functions.entries()) {
    let offset = number * FUNCTION_SIZE
    for (const piece of pieces)
      offset += piece((name) => names.indexOf(name) * FUNCTION_SIZE - offset).copy(code, offset)
  }
  return elfFile(machine, code, functionTable(names))
}

export function caller(name: string, timer: string, ...durations: bigint[]): Caller {
  return { name: `github.com/${name}`, calls: durations.map((duration) => [timer, duration]) }
}

export const WAIT_FOR_STATE = 'hashicorp/terraform-plugin-sdk/v2/helper/retry.(*StateChangeConf).WaitForStateContext'
export const SERVICES = 'hashicorp/terraform-provider-azurerm/internal/services'

/** The least that passes for azurerm. Its four sleeps last 1,024 s each. */
export const azurermWaits = [
  caller(`${WAIT_FOR_STATE}.func1`, 'time.After', 1024n * SECOND, 1024n * SECOND),
  caller('hashicorp/go-azure-sdk/sdk/client/pollers.(*Poller).PollUntilDone.func1', 'time.NewTimer', 1024n * SECOND),
  caller('hashicorp/go-retryablehttp.(*Client).Do', 'time.NewTimer', 1024n * SECOND),
]

/** Saves a program in a folder as `original`, and returns the path of its copy. */
export function copyOf(folder: string, program: Buffer, source = 'hashicorp/azurerm'): string {
  fs.writeFileSync(join(folder, 'original'), program)
  writeCopyWithShortWaits(source, join(folder, 'original'), join(folder, 'copy'))
  return join(folder, 'copy')
}
