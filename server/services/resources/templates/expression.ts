import type { ArmError } from '../../../arm/door.ts'
import { invalidTemplate } from './errors.ts'

export type Expression =
  | { readonly kind: 'literal'; readonly value: string | number }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: 'access'; readonly target: Expression; readonly keys: readonly Expression[] }

/** Azure's limit. */
const MAX_EXPRESSION_LENGTH = 24_576
const MAX_EXPRESSION_DEPTH = 100

const SPACE = /\s*/y
const TEXT = /'[^']*(?:''[^']*)*'/y
const INTEGER = /[-+]?\d+/y
const NAME = /[\p{L}_$][\p{L}\p{N}_$-]*/uy
const FUNCTION_NAME = /[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)?/y

class Parser {
  private position = 1

  constructor(private readonly source: string) {}

  parse(): Expression {
    const expression = this.expression(0)
    if (!this.take(']') || this.position < this.source.length) throw this.expected('the end')
    return expression
  }

  private expression(depth: number): Expression {
    if (depth > MAX_EXPRESSION_DEPTH)
      throw invalidTemplate(`An expression is nested more than ${MAX_EXPRESSION_DEPTH} deep`)
    const text = this.match(TEXT)
    if (text) return { kind: 'literal', value: text.slice(1, -1).replaceAll("''", "'") }
    const integer = this.match(INTEGER)
    if (integer) return { kind: 'literal', value: Number(integer) }
    const target = this.call(depth)
    const keys: Expression[] = []
    for (let key = this.key(depth); key; key = this.key(depth)) keys.push(key)
    return keys.length > 0 ? { kind: 'access', target, keys } : target
  }

  private call(depth: number): Expression {
    const name = this.match(FUNCTION_NAME)
    if (!name) throw this.expected('a function, a string or an integer')
    this.require('(')
    const args: Expression[] = []
    if (this.take(')')) return { kind: 'call', name, args }
    do args.push(this.expression(depth + 1))
    while (this.take(','))
    this.require(')')
    return { kind: 'call', name, args }
  }

  private key(depth: number): Expression | undefined {
    if (this.take('.')) {
      const value = this.match(NAME)
      if (!value) throw this.expected('a property name')
      return { kind: 'literal', value }
    }
    if (!this.take('[')) return undefined
    const index = this.expression(depth + 1)
    this.require(']')
    return index
  }

  private match(pattern: RegExp): string | undefined {
    if (pattern !== SPACE) this.match(SPACE)
    pattern.lastIndex = this.position
    const found = pattern.exec(this.source)?.[0]
    this.position += found?.length ?? 0
    return found
  }

  private take(symbol: string): boolean {
    this.match(SPACE)
    const isNext = this.source[this.position] === symbol
    if (isNext) this.position++
    return isNext
  }

  private require(symbol: string): void {
    if (!this.take(symbol)) throw this.expected(`'${symbol}'`)
  }

  private expected(what: string): ArmError {
    return invalidTemplate(
      `Unable to parse language expression '${this.source.slice(1, -1)}': expected ${what} at position ${this.position}`,
    )
  }
}

/** Parses any string of a template. Only one in brackets is an expression, and `[[` escapes the bracket. */
export function parseTemplateString(source: string): Expression {
  if (!source.startsWith('[') || !source.endsWith(']')) return { kind: 'literal', value: source }
  if (source.startsWith('[[')) return { kind: 'literal', value: source.slice(1) }
  if (source.length > MAX_EXPRESSION_LENGTH) {
    throw invalidTemplate(`The template language expression literal limit exceeded. Limit: '${MAX_EXPRESSION_LENGTH}'`)
  }
  return new Parser(source).parse()
}

/** The template string that stands for exactly this text. */
export function escapeTemplateString(text: string): string {
  return text.startsWith('[') && text.endsWith(']') ? `[${text}` : text
}

/** The names of all functions that an expression calls. */
export function calledFunctions(expression: Expression): string[] {
  if (expression.kind === 'literal') return []
  if (expression.kind === 'call') return [expression.name, ...expression.args.flatMap(calledFunctions)]
  return [expression.target, ...expression.keys].flatMap(calledFunctions)
}
