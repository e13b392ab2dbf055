import type { Cloud, ResourceId } from '../../../arm/door.ts'
import { fieldOf, isObject, type Json, type JsonObject } from '../../../common/json.ts'
import { Arguments, asText, type TemplateFunction } from './arguments.ts'
import { type Budget, MAX_COPIES } from './budget.ts'
import { invalidTemplate } from './errors.ts'
import { type Expression, parseTemplateString } from './expression.ts'
import { member } from './functions/collections.ts'
import { builtInFunction } from './functions/index.ts'
import { section } from './parameters.ts'

/** A resource that an expression names. Only the template's own come with an API version. */
export interface Target {
  readonly id: string
  readonly apiVersion?: string
}

/** What all expressions of one deployment share. */
export interface DeploymentContext {
  readonly cloud: Cloud
  readonly id: ResourceId
  /** The body of the deployment. */
  readonly request: JsonObject
  readonly template: JsonObject
  /** The values that the caller gave, by parameter name. */
  readonly given: JsonObject
  readonly budget: Budget
  /** Parameters and variables that have been evaluated. */
  readonly known: Map<string, Json>
  /** What Azure answered for `reference` and `list` functions. */
  readonly answers: Map<string, Json>
  /** Finds the resource that a name, a symbolic name or an ID stands for. */
  locate(name: string): Target
  copiesOf(loopName: string): Required<Target>[] | undefined
}

interface Locals {
  /** The index of each surrounding loop by its name; that of the resource or output is also under ''. */
  readonly loops: JsonObject
  readonly lambdaVariables: JsonObject
  /** Inside a user's function, which sees only its own. */
  readonly parameters?: JsonObject
}

function isLoop(value: Json): value is JsonObject {
  return isObject(value) && ['name', 'count', 'input'].every((key) => fieldOf(value, key) !== undefined)
}

/** The loops that an object's `copy` array holds. */
function loopsIn(key: string, value: Json | undefined): JsonObject[] | undefined {
  return key.toLowerCase() === 'copy' && Array.isArray(value) && value.every(isLoop) ? value : undefined
}

/** Interprets the values of a template at one place in it. Nothing is ever run as JavaScript. */
export class Scope {
  constructor(
    readonly context: DeploymentContext,
    readonly locals: Locals = { loops: {}, lambdaVariables: {} },
  ) {}

  get budget(): Budget {
    return this.context.budget
  }

  with(locals: Partial<Locals>): Scope {
    return new Scope(this.context, { ...this.locals, ...locals })
  }

  /** Any part of a template, with its expressions evaluated and its property loops unrolled. */
  evaluate(value: Json | undefined): Json {
    return this.budget.nested(() => {
      if (typeof value === 'string') return this.evaluateExpression(parseTemplateString(value))
      if (Array.isArray(value)) return value.map((item) => this.evaluate(item))
      if (!isObject(value)) return value ?? null
      const fields = Object.entries(value).flatMap(
        ([key, item]): [string, Json][] =>
          loopsIn(key, item)?.map((loop) => [asText(fieldOf(loop, 'name') ?? ''), this.unroll(loop, false)]) ?? [
            [asText(this.evaluate(key)), this.evaluate(item)],
          ],
      )
      return Object.fromEntries(fields)
    })
  }

  evaluateExpression(expression: Expression): Json {
    const value = this.budget.nested(() => this.interpret(expression))
    this.budget.spendOn(value)
    return value
  }

  /** One scope for each turn of a `copy`. `isDefault` makes it the loop that a bare `copyIndex()` means. */
  turns(loop: JsonObject, isDefault: boolean): Scope[] {
    const length = this.evaluate(fieldOf(loop, 'count'))
    if (typeof length !== 'number' || !Number.isInteger(length) || length < 0 || length > MAX_COPIES) {
      throw invalidTemplate(`The copy count must be a non-negative integer and cannot exceed '${MAX_COPIES}'`)
    }
    const name = asText(fieldOf(loop, 'name') ?? '')
    return Array.from({ length }, (_, index) =>
      this.with({ loops: { ...this.locals.loops, [name]: index, ...(isDefault && { '': index }) } }),
    )
  }

  unroll(loop: JsonObject, isDefault: boolean): Json[] {
    return this.turns(loop, isDefault).map((turn) => turn.evaluate(fieldOf(loop, 'input')))
  }

  parameter(name: string): Json {
    const { template, given } = this.context
    const own = this.locals.parameters && fieldOf(this.locals.parameters, name)
    if (own !== undefined) return own
    return this.once(`parameter ${name}`, (top) => {
      const declaration = fieldOf(section(template, 'parameters'), name)
      if (!isObject(declaration)) throw invalidTemplate(`The template parameter '${name}' is not found`)
      const fallback = fieldOf(declaration, 'defaultValue')
      const value = fieldOf(given, name) ?? (fallback === undefined ? undefined : top.evaluate(fallback))
      if (value !== undefined || declaration.nullable === true) return value ?? null
      throw invalidTemplate(`The value for the template parameter '${name}' is not provided`)
    })
  }

  variable(name: string): Json {
    return this.once(`variable ${name}`, (top) => {
      const variables = section(this.context.template, 'variables')
      const loop = loopsIn('copy', fieldOf(variables, 'copy'))?.find(
        (item) => asText(item.name ?? '').toLowerCase() === name.toLowerCase(),
      )
      if (loop) return top.unroll(loop, false)
      const value = fieldOf(variables, name)
      if (value === undefined) throw invalidTemplate(`The template variable '${name}' is not found`)
      return top.evaluate(value)
    })
  }

  /** A built-in function or one of the template's own. Refuses any other name. */
  findFunction(name: string): TemplateFunction {
    const found = builtInFunction(name) ?? this.ownFunction(name)
    if (!found) throw invalidTemplate(`The template function '${name}' is not valid`)
    return found
  }

  private ownFunction(name: string): TemplateFunction | undefined {
    const [namespace, memberName = ''] = name.toLowerCase().split('.')
    const groups = [fieldOf(this.context.template, 'functions') ?? []].flat().filter(isObject)
    const group = groups.find((item) => asText(item.namespace ?? '').toLowerCase() === namespace)
    const definition = group && fieldOf(section(group, 'members'), memberName)
    if (!isObject(definition)) return undefined
    const names = [definition.parameters ?? []].flat().map((parameter) => asText(member(parameter, 'name') ?? ''))
    return (args: Arguments): Json => {
      const parameters = Object.fromEntries(names.map((parameter, index) => [parameter, args.any(index)]))
      return new Scope(this.context).with({ parameters }).evaluate(fieldOf(section(definition, 'output'), 'value'))
    }
  }

  private once(key: string, compute: (top: Scope) => Json): Json {
    const { known } = this.context
    if (!known.has(key.toLowerCase())) known.set(key.toLowerCase(), compute(new Scope(this.context)))
    return known.get(key.toLowerCase()) ?? null
  }

  private interpret(expression: Expression): Json {
    if (expression.kind === 'literal') return expression.value
    if (expression.kind === 'call')
      return this.findFunction(expression.name)(new Arguments(expression.name, expression.args, this))
    return expression.keys.reduce((container, keyExpression) => {
      const key = this.evaluateExpression(keyExpression)
      const value = member(container, key)
      if (value !== undefined) return value
      if (Array.isArray(container))
        throw invalidTemplate(`The language expression property array index '${asText(key)}' is out of bounds`)
      const available = isObject(container) ? Object.keys(container).join(', ') : ''
      throw invalidTemplate(
        `The language expression property '${asText(key)}' doesn't exist, available properties are '${available}'`,
      )
    }, this.interpret(expression.target))
  }
}
