import { Scanner } from './scanner.ts'

export interface Body {
  /** Each attribute's expression, as source text. */
  attributes: Map<string, string>
  blocks: Block[]
}

export interface Block extends Body {
  type: string
  labels: string[]
  file: string
  /** Unknown in a JSON file. */
  line?: number
  /** Where the text between its braces starts and ends. */
  inside: [start: number, end: number]
}

const identifier = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy
const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' }

/** The value of an expression that is a plain string, and nothing for any other expression. */
export function literal(expression: string | undefined): string | undefined {
  const inner = expression?.match(/^"((?:[^"\\$%]|\\.|\$\$\{|%%\{|[$%](?!\{))*)"$/s)?.[1]
  return inner?.replace(
    /\\u([\da-fA-F]{4})|\\U(000[\da-fA-F]{5})|\\(.)|([$%])\4\{/g,
    (all, short, long, char, sign) => {
      if (short || long) return String.fromCodePoint(Number.parseInt(short ?? long, 16))
      return sign ? `${sign}{` : (escapes[char] ?? all)
    },
  )
}

/** Writes text as an HCL string that has no interpolation. */
export function quote(text: string): string {
  return JSON.stringify(text)
    .replace(/\\(.)/g, (all, char) => ({ b: '\\u0008', f: '\\u000c' })[char as string] ?? all)
    .replace(/[$%](?=\{)/g, (sign) => (sign === '$' ? '\\u0024' : '\\u0025'))
}

function readName(scanner: Scanner): string | undefined {
  return scanner.next === '"' ? literal(scanner.quoted()) : scanner.take(identifier)?.[0]
}

function readBody(scanner: Scanner, closer: '}' | undefined): Body {
  const body: Body = { attributes: new Map(), blocks: [] }
  for (scanner.skipSpace(); scanner.next !== closer; scanner.skipSpace()) {
    if (scanner.next === undefined) scanner.fail('a block is never closed')
    const { line, file } = scanner
    const type = scanner.take(identifier)?.[0] ?? scanner.fail('expected an argument or a block')
    scanner.skipSpace()
    if (scanner.take(/=/y)) {
      body.attributes.set(type, scanner.expression())
      continue
    }
    const labels: string[] = []
    for (; !scanner.take(/\{/y); scanner.skipSpace()) {
      labels.push(readName(scanner) ?? scanner.fail(`expected "=" or "{" after ${type}`))
    }
    const start = scanner.position
    const content = scanner.nested(() => readBody(scanner, '}'))
    body.blocks.push({ type, labels, file, line, inside: [start, scanner.position++], ...content })
  }
  return body
}

/**
 * Reads the blocks and attributes of a file in HCL's native syntax. HCL's own parser exists for Node only as
 * WebAssembly, which gives no line numbers and is too slow to start before every Terraform command.
 */
export function parseHcl(text: string, file: string): Body {
  const scanner = new Scanner(text, file)
  if (text.includes('\0')) scanner.fail('Terraform files must be saved as UTF-8, and this one looks like UTF-16')
  return readBody(scanner, undefined)
}

/** The entries of an expression such as `{ source = "hashicorp/azurerm" }`. Nothing when it is not written out so. */
export function objectEntries(expression: string): Map<string, string> | undefined {
  const scanner = new Scanner(expression, 'an expression')
  const entries = new Map<string, string>()
  if (!scanner.take(/\{/y)) return undefined
  for (scanner.skipSpace(); scanner.next !== '}'; scanner.skipSpace()) {
    const name = readName(scanner)
    scanner.skipSpace()
    if (name === undefined || !scanner.take(/[=:]/y)) return undefined
    entries.set(name, scanner.expression())
    scanner.take(/,/y)
  }
  return entries
}

export function blocksOf(body: Pick<Body, 'blocks'>, ...types: string[]): Block[] {
  return body.blocks.filter((block) => types.includes(block.type))
}
