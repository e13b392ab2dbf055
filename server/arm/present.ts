import { cloneJson, type JsonObject } from '../common/json.ts'
import type { EngineCloud } from './engine-cloud.ts'
import { idOf } from './ids.ts'
import type { ResourceRecord } from './records.ts'
import type { ResourceType } from './resource-type.ts'
import type { Resource } from './service.ts'
import { versionedRecord } from './versions.ts'

function present(
  cloud: EngineCloud,
  record: ResourceRecord,
  type: ResourceType,
  version: string | undefined,
): Resource {
  const { records, types, operations } = cloud.core
  const view = cloneJson(record.resource)
  if (version && type.conventions.etag?.inBody) view.etag = type.conventions.etag.format(version)
  for (const inline of type.inline) {
    const childType = types.get(inline.type)
    const children = records.heldBy(view.id, childType.name)
    view.properties[inline.field] = children.map((child) => present(cloud, child, childType, version) as JsonObject)
  }
  const busy = operations.unfinishedOn(view.id)
  if (busy?.action && 'provisioningState' in view.properties) {
    const isOwn = busy.resourceId?.length === view.id.length
    view.properties.provisioningState = type.conventions.busyStates[isOwn ? busy.action : 'update']
  }
  for (const behaviour of type.behaviours) behaviour.present?.(view, cloud)
  return view
}

/** A copy of a resource as Azure answers it: with its ETag, inline children and derived fields. */
export function presentResource(cloud: EngineCloud, record: ResourceRecord): Resource {
  const id = idOf(record.resource.id)
  return present(cloud, record, cloud.core.types.get(id.type), record.version ?? versionedRecord(cloud, id)?.version)
}
