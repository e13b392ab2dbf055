import type { Resource } from '../arm/service.ts'
import type { Answer } from '../common/http.ts'
import { isObject, type JsonObject } from '../common/json.ts'

/** The one object that a successful answer holds, or each in its list. */
export function itemsIn(answer: Answer): JsonObject[] {
  if (answer.status >= 300 || !isObject(answer.body)) return []
  const { value } = answer.body
  return Array.isArray(value) ? value.filter(isObject) : [answer.body]
}

/** The resources of these types that an answer holds. */
export function resourcesIn(answer: Answer, ...types: string[]): Resource[] {
  const items: unknown[] = itemsIn(answer).filter(({ type }) => types.includes(String(type)))
  return items as Resource[]
}
