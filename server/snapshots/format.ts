import { MAX_JSON_DEPTH } from '../arm/body.ts'
import { parseId } from '../arm/ids.ts'
import { isObject, type Json, type JsonObject } from '../common/json.ts'
import { checkKeys, SettingError } from '../scenario-engine/settings.ts'

export const SNAPSHOT_FORMAT = 'fauxzure-snapshot'
export const SNAPSHOT_VERSION = 1
/** A snapshot wraps the deepest body that Resource Manager takes. */
export const MAX_SNAPSHOT_DEPTH = 2 * MAX_JSON_DEPTH

/** A resource exactly as it was stored. Inline children, such as subnets, have entries of their own. */
export interface SnapshotEntry {
  resource: JsonObject & { id: string }
  /** Secrets and bookkeeping that no GET shows. */
  hidden?: JsonObject | undefined
  /** The source of its ETag. */
  version?: string | undefined
}

/** The emulated cloud as JSON. It holds the cloud's secrets, since it could not be restored without them. */
export interface Snapshot {
  format: typeof SNAPSHOT_FORMAT
  version: number
  description?: string | undefined
  /** How far the clock was ahead of real time. */
  advancedSeconds?: number | undefined
  resources?: SnapshotEntry[] | undefined
  /** State that is no resource, such as blobs and running operations: by table, then by key. */
  tables?: Record<string, Record<string, Json>> | undefined
  /** For writing by hand: PUT bodies with their `id`. Each is checked and completed as a request would be, in order. */
  create?: (JsonObject & { id: string })[] | undefined
}

const FIELDS = ['format', 'version', 'description', 'advancedSeconds', 'resources', 'tables', 'create']

function demand(isMet: boolean, path: (string | number)[], expected: string): asserts isMet {
  if (!isMet) throw new SettingError(path, `The snapshot's ${path.join('.')} must be ${expected}.`)
}

function checkId(holder: unknown, path: (string | number)[]): asserts holder is JsonObject {
  demand(
    isObject(holder) && typeof holder.id === 'string' && parseId(holder.id) !== undefined,
    [...path, 'id'],
    'a resource ID',
  )
}

function checkEntry(entry: unknown, index: number): void {
  const path = ['resources', index]
  const {
    resource,
    hidden = {},
    version = '',
  } = checkKeys(entry, path, 'snapshot field', ['resource', 'hidden', 'version'])
  checkId(resource, [...path, 'resource'])
  demand(isObject(resource.properties), [...path, 'resource', 'properties'], 'an object')
  demand(isObject(hidden), [...path, 'hidden'], 'an object')
  demand(typeof version === 'string', [...path, 'version'], 'text')
}

/** Throws a `UserError` that names the field at fault. */
export function checkSnapshot(given: unknown): Snapshot {
  demand(isObject(given) && given.format === SNAPSHOT_FORMAT, ['format'], `"${SNAPSHOT_FORMAT}"`)
  const { version } = given as JsonObject
  const isNewer = typeof version === 'number' && version > SNAPSHOT_VERSION
  demand(
    version === SNAPSHOT_VERSION,
    ['version'],
    `${SNAPSHOT_VERSION}${isNewer ? `. Upgrade Fauxzure to read version ${version}` : ''}`,
  )
  const {
    resources = [],
    create = [],
    tables = {},
    advancedSeconds = 0,
  } = checkKeys(given, [], 'snapshot field', FIELDS)
  demand(Array.isArray(resources), ['resources'], 'a list')
  demand(Array.isArray(create), ['create'], 'a list')
  demand(isObject(tables) && Object.values(tables).every(isObject), ['tables'], 'an object of objects')
  demand(
    typeof advancedSeconds === 'number' && advancedSeconds >= 0 && advancedSeconds < 2e11,
    ['advancedSeconds'],
    'a number from 0 up',
  )
  for (const [index, entry] of (resources as unknown[]).entries()) checkEntry(entry, index)
  for (const [index, body] of (create as unknown[]).entries()) checkId(body, ['create', index])
  return given as unknown as Snapshot
}
