import { type Json, valuesAt } from '../../common/json.ts'
import { same } from '../ids.ts'
import type { Write } from '../service.ts'

/**
 * What a field is tested for. `true` and `false` ask whether it has a value other than `false`. A text is compared in
 * any letter case, and a list means any of its texts.
 */
export type Expectation = boolean | string | number | readonly string[] | RegExp | { readonly not: Expectation }

/**
 * Fields by their paths, all of which must be as expected, or code for what fields cannot say.
 * @example { 'sku.name': { not: 'Basic' }, 'properties.publicIPAllocationMethod': 'Dynamic' }
 */
export type Condition = Readonly<Record<string, Expectation>> | ((write: Write<never>) => unknown)

export function isBlank(value: Json | undefined): boolean {
  return (value ?? '') === '' || (Array.isArray(value) && value.length === 0)
}

function meets(values: (Json | undefined)[], expected: Expectation): boolean {
  if (typeof expected === 'boolean') return values.some((value) => value !== false && !isBlank(value)) === expected
  if (typeof expected === 'object' && 'not' in expected) return !meets(values, expected.not)
  const texts = values.flat().flatMap((value) => (value === undefined || value === null ? [] : String(value)))
  if (expected instanceof RegExp) return texts.some((text) => expected.test(text))
  return [expected].flat().some((wanted) => texts.some((text) => same(text, String(wanted))))
}

/** What a condition's function returns, or whether its fields are as expected. */
export function resultOf(condition: Condition, write: Write<unknown>): unknown {
  if (typeof condition === 'function') return condition(write as Write<never>)
  return Object.entries(condition).every(([path, expected]) => meets(valuesAt(write.resource, path), expected))
}

export function holds(condition: Condition, write: Write<unknown>): boolean {
  return Boolean(resultOf(condition, write))
}
