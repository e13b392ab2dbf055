// Copies and moves of stored entities, for revisions, clones and soft delete. They were checked once, so no hook runs.
import { type Cloud, lastSegment, type ResourceRecord } from '../../arm/door.ts'

/** What is stored below an ID, by the rest of its path. */
export type Subtree = [path: string, record: ResourceRecord][]

export function readSubtree(cloud: Cloud, rootId: string, includes: RegExp = /./): Subtree {
  return cloud.rows
    .below(rootId)
    .map((record): Subtree[number] => [record.resource.id.slice(rootId.length), record])
    .filter(([path]) => includes.test(path))
}

export function dropSubtree(cloud: Cloud, subtree: Subtree): void {
  for (const [, { resource }] of subtree) cloud.rows.drop(resource.id)
}

export function writeSubtree(cloud: Cloud, rootId: string, subtree: Subtree): void {
  for (const [path, record] of subtree) {
    const id = rootId + path
    cloud.rows.place({ ...record, resource: { ...record.resource, id, name: lastSegment(id) } })
  }
}
