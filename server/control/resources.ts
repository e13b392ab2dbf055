import { idOf, isWithin } from '../arm/ids.ts'
import type { Records, ResourceRecord } from '../arm/records.ts'
import { referencesOf } from '../arm/references.ts'
import type { Resource } from '../arm/service.ts'
import { globMatcher } from '../common/glob.ts'
import { maskSecrets } from '../common/secrets.ts'
import type { Engine } from '../engine/engine.ts'
import type { ResourceFilter } from './resource-filter.ts'

/** Enough to list a resource and draw its connections. */
export interface ResourceSummary {
  id: string
  name: string
  type: string
  location?: string | undefined
  tags?: Record<string, string> | undefined
  /** The ID of what holds it. */
  parent?: string | undefined
  /** The IDs that it names. */
  references: string[]
}

/** The subscription or group that an ID pattern spells out before its first wildcard. */
const LITERAL_SCOPE = /^\/subscriptions\/[^/*]+(\/resourceGroups\/[^/*]+)?(?=\/)/i

/** The rows among which the matches are, by the narrowest index that the filter allows. */
function candidates(records: Records, type: string, id: string, scope: string | undefined): ResourceRecord[] {
  if (!id.includes('*')) return [records.get(id) ?? []].flat()
  if (!type.includes('*')) return records.ofType(type)
  const holder = LITERAL_SCOPE.exec(id)?.[0] ?? scope
  return holder ? records.descendants(holder) : [...records.table.entries()].map(([, record]) => record)
}

function stored({ cloud }: Engine, { subscription, type = '*', id = '*' }: ResourceFilter): Resource[] {
  cloud.core.operations.settleDue(cloud)
  const scope = subscription && `/subscriptions/${subscription}`
  const [isType, isId] = [globMatcher(type), globMatcher(id)]
  // Parsing an ID costs the most, so the type comes last.
  const matches = (resourceId: string): boolean =>
    (!scope || isWithin(resourceId, scope)) && isId(resourceId) && (type === '*' || isType(idOf(resourceId).type))
  return candidates(cloud.core.records, type, id, scope)
    .filter(({ resource }) => matches(resource.id))
    .sort((first, second) => first.position - second.position)
    .map(({ resource }) => resource)
}

/** Each resource as a GET answers it, with secrets masked. Children have entries of their own. */
export function listResources(engine: Engine, filter: ResourceFilter = {}): Resource[] {
  const { cloud } = engine
  return stored(engine, filter).map((resource) =>
    engine.secrets.mask(
      maskSecrets(cloud.view(resource.id) ?? resource, cloud.core.types.get(idOf(resource.id).type).secrets),
    ),
  )
}

export function summariseResources(engine: Engine, filter: ResourceFilter = {}): ResourceSummary[] {
  return stored(engine, filter).map((resource) => {
    const { id, name, type, parent } = idOf(resource.id)
    const references = [...new Set(referencesOf(resource).map(({ target }) => target))]
    return {
      id,
      name,
      type,
      location: resource.location,
      tags: engine.secrets.mask(maskSecrets(resource.tags)),
      parent: parent?.id,
      references,
    }
  })
}
