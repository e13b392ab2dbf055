import { cloneJson, fillDefaults, isObject, type JsonObject, mergePatch } from '../common/json.ts'
import type { Cloud } from './cloud.ts'
import { idOf, lastSegment, lowered, RESOURCE_GROUP, type ResourceId, SUBSCRIPTION } from './ids.ts'
import type { ResourceType } from './resource-type.ts'
import type { Resource } from './service.ts'

const OWN_FIELDS = new Set(['id', 'name', 'type', 'etag', 'properties'])

/** The ID as it is or will be stored: names keep the case that they were created with, and fixed words take Azure's. */
export function canonicalId(cloud: Cloud, id: ResourceId): string {
  const stored = cloud.get(id.key)
  if (stored) return stored.id
  if (id.type === SUBSCRIPTION) return id.id
  const parent = id.parent ? canonicalId(cloud, id.parent) : ''
  const type = cloud.type(id.type).name
  return `${parent}/${id.isChild || id.type === RESOURCE_GROUP ? lastSegment(type) : `providers/${type}`}/${id.name}`
}

export function applyPatch(previous: Resource, patch: JsonObject): JsonObject {
  const patched = cloneJson(mergePatch(previous, patch))
  // Azure replaces tags as a whole.
  if (isObject(patch.tags)) patched.tags = mergePatch({}, patch.tags)
  return patched
}

/** Turns a checked body, which it takes over, into the resource that the hooks will shape. */
export function draftResource(
  storedId: string,
  type: ResourceType,
  body: JsonObject,
  previous: Resource | undefined,
): Resource {
  const { name } = idOf(storedId)
  const resource = { id: storedId, name, type: type.name } as Resource
  for (const key in body) if (!OWN_FIELDS.has(key)) resource[key] = body[key]
  resource.properties = isObject(body.properties) ? body.properties : {}
  const fields = type.propertyFields(name)
  const stored = previous?.properties ?? {}
  for (const key in stored) {
    if (fields?.get(lowered(key))?.isReadOnly) resource.properties[key] ??= cloneJson(stored[key])
  }
  for (const { defaults } of type.behaviours) if (defaults) fillDefaults(resource, defaults)
  if (type.conventions.hasProvisioningState ?? fields?.has('provisioningstate') ?? !type.modelFor(name)) {
    resource.properties.provisioningState = 'Succeeded'
  }
  return resource
}
