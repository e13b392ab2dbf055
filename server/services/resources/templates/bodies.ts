import { same } from '../../../arm/door.ts'
import { fieldOf, isObject, type Json, type JsonObject } from '../../../common/json.ts'
import { asText } from './arguments.ts'
import { escapeTemplateString } from './expression.ts'
import { section } from './parameters.ts'
import type { Scope } from './scope.ts'
import { DEPLOYMENT, type Step } from './steps.ts'

const TEMPLATE_FIELDS =
  /^(type|name|apiVersion|dependsOn|copy|condition|resources|comments|metadata|scope|existing|resourceGroup|subscriptionId)$/i

function without(object: JsonObject, keys: RegExp): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.test(key)))
}

/** A value as a template must spell it, so that none of its text is taken for an expression. */
export function escaped(value: Json | undefined): Json {
  if (typeof value === 'string') return escapeTemplateString(value)
  if (Array.isArray(value)) return value.map(escaped)
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, escaped(item)]))
    : (value ?? null)
}

/** A nested template in the outer scope belongs to its parent: it is passed on with nothing left to evaluate. */
function resolvedInParent(scope: Scope, template: JsonObject): Json {
  const loops = new Map<string, Json[]>()
  const resources = [fieldOf(template, 'resources') ?? []]
    .flat()
    .filter(isObject)
    .flatMap((definition) => {
      const copy = fieldOf(definition, 'copy')
      const turns = isObject(copy) ? scope.turns(copy, true) : [scope]
      const copies = turns.map((turn) => turn.evaluate(without(definition, /^copy$/i)) as JsonObject)
      const names = copies.map(({ name = '' }) => name)
      if (isObject(copy)) loops.set(asText(copy.name ?? ''), names)
      return copies
    })
  for (const resource of resources)
    resource.dependsOn = [resource.dependsOn ?? []].flat().flatMap((name) => loops.get(asText(name)) ?? [name])
  return escaped({ resources, outputs: scope.evaluate(section(template, 'outputs')) })
}

function hasOwnScope({ definition, scope }: Step): boolean {
  const options = section(section(definition, 'properties'), 'expressionEvaluationOptions')
  const byDefault = fieldOf(scope.context.template, 'languageVersion') === '2.0' ? 'inner' : 'outer'
  return same(asText(fieldOf(options, 'scope') ?? byDefault), 'inner')
}

/** What a step sends to Azure. */
export function bodyOf(step: Step): JsonObject {
  const { type, definition, scope } = step
  const own = without(definition, TEMPLATE_FIELDS)
  const template = same(type, DEPLOYMENT) ? fieldOf(section(own, 'properties'), 'template') : undefined
  if (!isObject(template)) return scope.evaluate(own) as JsonObject
  const body = scope.evaluate({
    ...without(own, /^properties$/i),
    properties: without(section(own, 'properties'), /^template$/i),
  }) as JsonObject
  // In the outer scope, what is passed for the nested template's own parameters has no effect.
  const nested = hasOwnScope(step) ? { template } : { template: resolvedInParent(scope, template), parameters: {} }
  return { ...body, properties: { ...section(body, 'properties'), ...nested } }
}
