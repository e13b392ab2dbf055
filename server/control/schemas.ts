import type { FastifySchema } from 'fastify'
import { SUBSCRIPTION_PATTERN } from '../scenario-engine/settings.ts'

declare module 'fastify' {
  interface FastifySchema {
    /** A body that OpenAPI describes and the handler checks, because its messages offer the nearest valid name. */
    documentedBody?: Schema
  }
}

export type Schema = Record<string, unknown>

export const text = (description?: string): Schema => ({ type: 'string', description })
export const number = (description?: string): Schema => ({ type: 'number', minimum: 0, description })
export const integer = (description?: string): Schema => ({ type: 'integer', minimum: 0, description })
export const flag = (description?: string): Schema => ({ type: 'boolean', description })
export const oneOf = (...choices: string[]): Schema => ({ type: 'string', enum: choices })
export const listOf = (items: Schema, description?: string): Schema => ({ type: 'array', items, description })
export const json = (description?: string): Schema => ({ type: 'object', additionalProperties: true, description })

/** An object in an answer, which may gain fields. */
export function record(properties: Record<string, Schema>, required: string[] = []): Schema {
  return { type: 'object', properties, required, additionalProperties: true }
}

/** An object in a request, where an unknown field is a mistake. */
export function fields(properties: Record<string, Schema>, required: string[] = []): Schema {
  return { type: 'object', properties, required, additionalProperties: false }
}

export interface Scope {
  subscription?: string
}

export const SCOPE = {
  subscription: { ...text('Limits this to one subscription, by its ID'), pattern: SUBSCRIPTION_PATTERN.source },
}

const ERROR = {
  ...record(
    { error: record({ code: text(), message: text(), target: text('The field at fault') }, ['code', 'message']) },
    ['error'],
  ),
  description: 'A mistake in the request. Nothing was changed.',
}

/** A route's options: how OpenAPI names it, what it answers, and what it takes. */
export function described(
  tag: string,
  operationId: string,
  summary: string,
  answer: Schema,
  input: FastifySchema = {},
): { schema: FastifySchema } {
  const response = { 200: { ...answer, description: summary }, '4XX': ERROR }
  return { schema: { tags: [tag], operationId, summary, ...input, response } }
}
