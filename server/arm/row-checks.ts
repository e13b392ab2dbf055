import { isObject, type JsonObject } from '../common/json.ts'
import { parseId } from './ids.ts'
import { RANDOMNESS_TABLE } from './randomness.ts'
import { RESOURCES_TABLE } from './records.ts'

function isRecord(key: string, { resource, position, hidden = {}, version = '' }: JsonObject): boolean {
  if (!isObject(resource) || typeof resource.id !== 'string' || !isObject(resource.properties)) return false
  const isWhole = typeof position === 'number' && isObject(hidden) && typeof version === 'string'
  return isWhole && resource.id.toLowerCase() === key && parseId(key) !== undefined
}

function isOperation(key: string, { id, isFinished, action, resourceId, endsAt = 0, error }: JsonObject): boolean {
  const hasResource = typeof resourceId === 'string' && (action !== 'remove' || parseId(resourceId) !== undefined)
  const isSound = error === undefined || (isObject(error) && isObject(error.body) && typeof error.status === 'number')
  return id === key && typeof isFinished === 'boolean' && typeof endsAt === 'number' && hasResource && isSound
}

/** Whether a row from a state file or a snapshot has the form on which the engine relies. */
export function isValidRow(table: string, key: string, value: unknown): boolean {
  if (table === RESOURCES_TABLE) return isObject(value) && isRecord(key, value)
  if (table === 'operations') return isObject(value) && isOperation(key, value)
  if (table === 'secrets') return Array.isArray(value) && value.every((item) => typeof item === 'string')
  if (table === RANDOMNESS_TABLE) return typeof value === 'string'
  return table !== 'clock' || (typeof value === 'number' && Math.abs(value) < 8e15)
}
