import type { ArmError } from '../../../arm/door.ts'
import { isObject, type Json, type JsonObject } from '../../../common/json.ts'
import { invalidTemplate } from './errors.ts'
import type { Expression } from './expression.ts'
import type { Scope } from './scope.ts'

export type TemplateFunction = (args: Arguments) => Json
export type FunctionTable = Record<string, TemplateFunction>

/** A value as `string()` and `concat()` write it. Booleans are spelled as in .NET. */
export function asText(value: Json): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  return value === null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value)
}

/** The arguments of one call. Each is evaluated when it is first asked for, which lets `if` skip a branch. */
export class Arguments {
  private readonly values: Json[] = []

  constructor(
    readonly name: string,
    private readonly expressions: readonly Expression[],
    readonly scope: Scope,
  ) {}

  get count(): number {
    return this.expressions.length
  }

  any(index: number): Json {
    const expression = this.expressions[index]
    if (!expression) throw this.problem(`expects at least ${index + 1} parameter(s)`)
    if (!(index in this.values)) this.values[index] = this.scope.evaluateExpression(expression)
    return this.values[index] as Json
  }

  text(index: number): string {
    return this.typed(index, 'a string', (value) => typeof value === 'string')
  }

  integer(index: number): number {
    return this.typed(index, 'an integer', (value): value is number => Number.isInteger(value))
  }

  boolean(index: number): boolean {
    return this.typed(index, 'a boolean', (value) => typeof value === 'boolean')
  }

  array(index: number): Json[] {
    return this.typed(index, 'an array', Array.isArray)
  }

  object(index: number): JsonObject {
    return this.typed(index, 'an object', isObject)
  }

  /** For the functions that work on strings and arrays alike. */
  sequence(index: number): string | Json[] {
    return this.typed(index, 'a string or an array', (value) => typeof value === 'string' || Array.isArray(value))
  }

  /** @example args.optional(2, args.text) ?? ' ' */
  optional<Value>(index: number, read: (index: number) => Value): Value | undefined {
    return index < this.count ? read.call(this, index) : undefined
  }

  /** @example args.all(args.text) */
  all<Value>(read: (index: number) => Value): Value[] {
    return this.expressions.map((_, index) => read.call(this, index))
  }

  /** An argument of the form `lambda('x', BODY)`. */
  lambda(index: number): (...values: Json[]) => Json {
    const expression = this.expressions[index]
    const parts = expression?.kind === 'call' && expression.name.toLowerCase() === 'lambda' ? expression.args : []
    const body = parts.at(-1)
    if (!body) throw this.problem(`expects parameter ${index + 1} to be a lambda`)
    const names = parts.slice(0, -1).map((part) => asText(this.scope.evaluateExpression(part)))
    return (...values: Json[]): Json => {
      const own = Object.fromEntries(names.map((name, at) => [name, values[at]]))
      const lambdaVariables = { ...this.scope.locals.lambdaVariables, ...own }
      return this.scope.with({ lambdaVariables }).evaluateExpression(body)
    }
  }

  problem(what: string): ArmError {
    return invalidTemplate(`The template language function '${this.name}' ${what}`)
  }

  private typed<Value extends Json>(index: number, kind: string, test: (value: Json) => value is Value): Value {
    const value = this.any(index)
    if (!test(value)) throw this.problem(`expects parameter ${index + 1} to be ${kind}`)
    return value
  }
}
