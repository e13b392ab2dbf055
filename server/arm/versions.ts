import type { EngineCloud } from './engine-cloud.ts'
import type { ResourceId } from './ids.ts'
import type { ResourceRecord } from './records.ts'

/** The record that carries a resource's version: its own or, for an inline child, an ancestor's. */
export function versionedRecord(cloud: EngineCloud, id: ResourceId): ResourceRecord | undefined {
  const record = cloud.core.records.table.get(id.key)
  return record && record.version === undefined && id.parent ? versionedRecord(cloud, id.parent) : record
}

export function etagOf(cloud: EngineCloud, id: ResourceId): string | undefined {
  const version = versionedRecord(cloud, id)?.version
  return version && cloud.core.types.get(id.type).conventions.etag?.format(version)
}

/** Gives a new ETag to a resource, and so to its whole family of inline children. */
export function renewVersion(cloud: EngineCloud, id: ResourceId): void {
  const record = versionedRecord(cloud, id)
  if (!record) return
  const key = record.resource.id.toLowerCase()
  cloud.core.records.table.set(key, { ...record, version: cloud.core.randomness.newVersion(key) })
}
