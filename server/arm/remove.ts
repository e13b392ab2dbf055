import type { EngineCloud } from './engine-cloud.ts'
import { idOf, RESOURCE_GROUP, type ResourceId } from './ids.ts'
import type { ResourceRecord } from './records.ts'
import type { Removal } from './service.ts'
import { renewVersion } from './versions.ts'

/** Takes a resource and all below it out of the store. The caller ends the removals with `settleRemovals`. */
export function detach(cloud: EngineCloud, record: ResourceRecord, cause: Removal['cause']): Removal[] {
  const { records } = cloud.core
  const toRemoval = ({ resource, hidden = {} }: ResourceRecord, why: Removal['cause']): Removal => {
    return { cloud, id: idOf(resource.id), resource, hidden, cause: why }
  }
  const own = toRemoval(record, cause)
  const cascade = own.id.type === RESOURCE_GROUP ? 'group' : 'parent'
  const removals = [own, ...records.descendants(own.id.key).map((held) => toRemoval(held, cascade))]
  for (const removal of removals) {
    for (const behaviour of cloud.type(removal.id.type).behaviours) behaviour.beforeRemove?.(removal)
  }
  for (const { id } of removals) records.table.delete(id.key)
  return removals
}

export function settleRemovals(removals: readonly Removal[]): void {
  for (const removal of removals) {
    const { behaviours, constraints } = removal.cloud.type(removal.id.type)
    for (const behaviour of behaviours) behaviour.afterRemove?.(removal)
    constraints.enforceRemoval(removal)
  }
}

export function removeResource(cloud: EngineCloud, id: ResourceId): void {
  const record = cloud.core.records.table.get(id.key)
  if (!record) return
  cloud.transaction(() => {
    const removals = detach(cloud, record, 'request')
    if (!record.version && id.parent) renewVersion(cloud, id.parent)
    settleRemovals(removals)
  })
}
