import type { Cloud } from './cloud.ts'
import { type ArmError, groupNotFound, resourceNotFound } from './errors.ts'
import { RESOURCE_GROUP, type ResourceId, SUBSCRIPTION, topLevelOf } from './ids.ts'
import type { Resource } from './service.ts'

type Access = 'read' | 'write' | 'delete'

/** Azure's 404 for a resource that is missing itself, while all above it exists. */
export function notFound(cloud: Cloud, id: ResourceId): ArmError {
  if (id.type === RESOURCE_GROUP) return groupNotFound(id.name)
  const { conventions } = cloud.type(id.type)
  if (conventions.notFound) return conventions.notFound(id)
  return id.isChild || id.parent !== id.group ? conventions.childNotFound(id) : resourceNotFound(id)
}

/** Whether `id` attaches to a scope that the emulator cannot know, such as a management group that it does not hold. */
function isOnOutsideScope(cloud: Cloud, id: ResourceId, scope: ResourceId, access: Access): boolean {
  if (scope.type === SUBSCRIPTION || cloud.get(scope.key)) return false
  // A child that was never written is missing in Azure's words, whatever is assumed of its parent.
  if (id.isChild && access !== 'write' && !cloud.get(id.key)) return false
  if (!id.group) return !id.isChild
  return cloud.type(id.type).conventions.assumesScope === true && !cloud.get(id.group.key)
}

/** Throws Azure's 404 for the outermost thing above `id` that is missing. */
export function requireAncestors(cloud: Cloud, id: ResourceId, access: Access): void {
  const { parent, group } = id
  if (parent && isOnOutsideScope(cloud, id, parent, access)) {
    if (access === 'write') cloud.assume(parent.id)
    return
  }
  const isGroupMissing = group && group !== id && !cloud.get(group.key)
  if (isGroupMissing && !cloud.type(id.type).conventions.hidesMissingGroup) throw groupNotFound(group.name)
  if (!parent || parent === group || parent.type === SUBSCRIPTION || cloud.get(parent.key)) return
  const topLevel = topLevelOf(parent)
  if (topLevel.type === SUBSCRIPTION || topLevel.type === RESOURCE_GROUP) return
  if (!cloud.get(topLevel.key)) {
    // Outside a group stand things that always exist, such as a namespace's `locations/westus`.
    if (!group && !cloud.type(topLevel.type).isModelled) return
    throw cloud.type(id.type).conventions.topLevelNotFound(topLevel, id, access)
  }
  // Azure has implicit children, such as `blobServices/default`, of which only a modelled type can tell.
  if (id.isChild && cloud.type(parent.type).isModelled) requireResource(cloud, parent, access)
}

/** The stored resource, or Azure's 404. */
export function requireResource(cloud: Cloud, id: ResourceId, access: Access = 'read'): Resource {
  const resource = cloud.get(id.key)
  if (resource) return resource
  requireAncestors(cloud, id, access)
  throw notFound(cloud, id)
}
