import { parseId } from '../arm/ids.ts'
import { RESOURCES_TABLE } from '../arm/records.ts'
import type { Engine } from '../engine/engine.ts'
import type { LoggedRequest } from '../logs/requests.ts'

/** The lower-cased IDs of all that exists now. */
export function existingKeys(engine: Engine): Set<string> {
  return new Set([...engine.cloud.table(RESOURCES_TABLE).entries()].map(([key]) => key))
}

/**
 * What these requests created and is still there, in the client's spelling. Only what a client wrote counts, which
 * leaves out soft-deleted resources and those that Azure makes by itself.
 */
export function createdAndPresent(
  engine: Engine,
  requests: readonly LoggedRequest[],
  before: ReadonlySet<string>,
): string[] {
  const written = requests.flatMap(({ method, resourceId }) => (method === 'PUT' && resourceId ? [resourceId] : []))
  const byKey = new Map(written.map((id) => [id.toLowerCase(), id]))
  return [...byKey].filter(([key]) => !before.has(key) && engine.cloud.get(key)).map(([, id]) => id)
}

/** Leaves out each ID that lies below another of the list. */
export function outermost(ids: readonly string[]): string[] {
  const keys = new Set(ids.map((id) => id.toLowerCase()))
  const isHeld = (id: string): boolean => {
    const parent = parseId(id)?.parent
    return parent !== undefined && (keys.has(parent.key) || isHeld(parent.id))
  }
  return ids.filter((id) => !isHeld(id))
}
