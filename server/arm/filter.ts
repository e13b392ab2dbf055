import { fieldOf, isObject, type Json, type JsonObject } from '../common/json.ts'
import { type ArmError, resourceManagerError } from './errors.ts'
import { parseId } from './ids.ts'

type Term = (item: JsonObject) => Json | undefined

const TOKEN = /'(?:[^']|'')*'|[(),]|[^\s(),']+|'/g
const MAX_TOKENS = 500
const COMPARISONS: Record<string, (left: string, right: string) => boolean> = {
  eq: (left: string, right: string): boolean => left === right,
  ne: (left: string, right: string): boolean => left !== right,
  gt: (left: string, right: string): boolean => left > right,
  ge: (left: string, right: string): boolean => left >= right,
  lt: (left: string, right: string): boolean => left < right,
  le: (left: string, right: string): boolean => left <= right,
}
const FUNCTIONS: typeof COMPARISONS = {
  contains: (whole: string, part: string): boolean => whole.includes(part),
  substringof: (part: string, whole: string): boolean => whole.includes(part),
  startswith: (whole: string, part: string): boolean => whole.startsWith(part),
  endswith: (whole: string, part: string): boolean => whole.endsWith(part),
}

function field(path: string): Term {
  const follow = (root: Json | undefined): Json | undefined =>
    path.split('/').reduce((value, key) => (isObject(value) ? fieldOf(value, key) : undefined), root)
  return (item: JsonObject): Json | undefined => follow(item) ?? follow(item.properties)
}

function combine(test: (left: string, right: string) => boolean, left: Term, right: Term): Term {
  const text = (value: Json | undefined): string => String(value ?? null).toLowerCase()
  return (item: JsonObject): boolean => test(text(left(item)), text(right(item)))
}

class FilterParser {
  private position = 0
  private readonly tokens: string[]

  constructor(private readonly source: string) {
    this.tokens = source.match(TOKEN) ?? []
  }

  parse(): Term {
    if (this.tokens.length > MAX_TOKENS) throw this.invalid()
    const term = this.either()
    if (this.position < this.tokens.length) throw this.invalid()
    return term
  }

  private either(): Term {
    const left = this.both()
    if (!this.take('or')) return left
    const right = this.either()
    return (item: JsonObject): boolean => Boolean(left(item) || right(item))
  }

  private both(): Term {
    const left = this.comparison()
    if (!this.take('and')) return left
    const right = this.both()
    return (item: JsonObject): boolean => Boolean(left(item) && right(item))
  }

  private comparison(): Term {
    if (this.take('not')) {
      const inner = this.comparison()
      return (item: JsonObject): boolean => !inner(item)
    }
    const left = this.operand()
    const test = Object.entries(COMPARISONS).find(([word]) => this.take(word))?.[1]
    return test ? combine(test, left, this.operand()) : left
  }

  private operand(): Term {
    if (this.take('(')) return this.endedBy(')', this.either())
    const token = this.tokens[this.position++]
    if (token === undefined || /^[),']$/.test(token)) throw this.invalid()
    if (token.startsWith("'")) return (): string => token.slice(1, -1).replaceAll("''", "'")
    if (/^(true|false|null|-?\d.*)$/i.test(token)) return (): string => token
    if (!this.take('(')) return field(token)
    const test = Object.entries(FUNCTIONS).find(([name]) => name === token.toLowerCase())?.[1]
    if (!test) throw this.invalid()
    return combine(test, this.endedBy(',', this.operand()), this.endedBy(')', this.operand()))
  }

  private endedBy(token: string, term: Term): Term {
    if (!this.take(token)) throw this.invalid()
    return term
  }

  private take(word: string): boolean {
    const isNext = this.tokens[this.position]?.toLowerCase() === word
    if (isNext) this.position++
    return isNext
  }

  private invalid(): ArmError {
    return resourceManagerError(
      400,
      'InvalidFilterInQueryString',
      `Invalid $filter '${this.source}' specified in the query string.`,
    )
  }
}

/**
 * Compiles an OData `$filter` into a test for resources. A field may be top-level or in `properties`.
 * `resourceType` is the type, `resourceGroup` the group's name, and `tagName` and `tagValue` hold for any one tag.
 */
export function compileFilter(source: string): (item: object) => boolean {
  const term = new FilterParser(source).parse()
  return (item: object): boolean => {
    const { id, type, tags } = item as JsonObject
    const base = { resourceType: type, resourceGroup: parseId(String(id))?.group?.name, ...item }
    const tagged = Object.entries(isObject(tags) ? tags : {}).map(([tagName, tagValue]) => ({
      ...base,
      tagName,
      tagValue,
    }))
    return (tagged.length > 0 ? tagged : [base]).some((candidate) => Boolean(term(candidate)))
  }
}
