import { limitExceeded, unsupported } from '../traffic/failures.ts'
import { MAX_DEPTH } from './budget.ts'

/** A part of an interpolated string. */
export type Piece = string | { readonly tokens: readonly Token[]; readonly format: string }

export interface Token {
  readonly kind: 'name' | 'number' | 'string' | 'char' | 'interpolation' | 'symbol' | 'end'
  /** For a string or a character, its value. */
  readonly text: string
  readonly at: number
  readonly pieces?: readonly Piece[]
}

const BLANK = /\s+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y
const PLAIN: readonly [Token['kind'], RegExp][] = [
  ['name', /@?[\p{L}_][\p{L}\d_]*/uy],
  ['number', /0x[\da-f]+l?|(?:\d*\.\d+|\d+)(?:e[+-]?\d+)?[lfdm]?/iy],
  ['symbol', /\?\?=?|\?\.(?!\d)|\?\[|=>|&&|\|\||\+\+|--|[-+*/%=!<>|&]=|[-+*/%=!<>|&^~?:;,.()[\]{}]/y],
]
const OPENING_QUOTE = /(?:\$@?|@\$?)?"|'/y
const ESCAPE = /\\(?:u([\da-f]{4})|([\s\S]))/iy
const ESCAPES = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', 0: '\0', '\\': '\\', '"': '"', "'": "'" }))

/** The source is left out, since it may hold a secret. */
export function syntaxError(problem: string, at: number): Error {
  return unsupported(`this policy expression: ${problem} at character ${at + 1}`)
}

export function tooDeep(): Error {
  return limitExceeded(`a policy expression is nested more than ${MAX_DEPTH} deep`)
}

class Scanner {
  private at = 0

  constructor(private readonly source: string) {}

  /** Inside an interpolation, it stops at the `}` or `:` that ends the code. */
  tokens(depth: number): Token[] {
    if (depth > MAX_DEPTH) throw tooDeep()
    const tokens: Token[] = []
    for (let open = 0; ;) {
      while (this.take(BLANK));
      const char = this.source.charAt(this.at)
      if (char === '' || (depth > 0 && open === 0 && '}:'.includes(char))) break
      const token = this.token(depth)
      if (token.kind === 'symbol') open += Number(/[([{]/.test(token.text)) - Number(/[)\]}]/.test(token.text))
      tokens.push(token)
    }
    tokens.push({ kind: 'end', text: '', at: this.at })
    return tokens
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at
    const match = pattern.exec(this.source)
    if (match) this.at = pattern.lastIndex
    return match
  }

  private token(depth: number): Token {
    const { at } = this
    const opening = this.take(OPENING_QUOTE)?.[0]
    if (opening) return this.quoted(opening, at, depth)
    for (const [kind, pattern] of PLAIN) {
      const text = this.take(pattern)?.[0]
      if (text) return { kind, text, at }
    }
    throw syntaxError('a character that is not expected', at)
  }

  private quoted(opening: string, at: number, depth: number): Token {
    const [quote, isVerbatim, isInterpolated] = [opening.at(-1), opening.includes('@'), opening.includes('$')]
    const pieces: Piece[] = []
    let text = ''
    for (;;) {
      if (!isVerbatim && this.source[this.at] === '\\') {
        text += this.escaped()
        continue
      }
      const char = this.source.charAt(this.at++)
      const canDouble = (isVerbatim && char === quote) || (isInterpolated && '{}'.includes(char))
      if (char === '') throw syntaxError('a string that is not closed', at)
      if (canDouble && this.source[this.at] === char) text += this.source.charAt(this.at++)
      else if (char === quote) break
      else if (isInterpolated && char === '{') {
        pieces.push(text, this.hole(depth))
        text = ''
      } else text += char
    }
    if (isInterpolated) return { kind: 'interpolation', text: '', at, pieces: [...pieces, text] }
    if (quote === "'" && text.length !== 1) throw syntaxError('a character literal that is not one character', at)
    return { kind: quote === "'" ? 'char' : 'string', text, at }
  }

  private hole(depth: number): Piece {
    const tokens = this.tokens(depth + 1)
    const end = this.take(/(?::([^}"]*))?\}/y)
    if (!end) throw syntaxError('an interpolation that is not closed', this.at)
    return { tokens, format: end[1] ?? '' }
  }

  private escaped(): string {
    const { at } = this
    const [, code, letter = ''] = this.take(ESCAPE) ?? []
    const char = code ? String.fromCharCode(Number.parseInt(code, 16)) : ESCAPES.get(letter)
    if (char === undefined) throw syntaxError('an escape sequence that is not known', at)
    return char
  }
}

export function tokenize(source: string): Token[] {
  return new Scanner(source).tokens(0)
}
