import type { Cloud } from '../../arm/door.ts'

/** Named items that belong to a resource without being resources, such as blobs. Indexed by owner. */
export class OwnedTable<Value> {
  constructor(private readonly table: string) {}

  get(cloud: Cloud, ownerId: string, name: string): Value | undefined {
    return cloud.table<Value>(this.table).get(`${ownerId.toLowerCase()}\n${name}`)
  }

  set(cloud: Cloud, ownerId: string, name: string, value: Value): void {
    cloud.table<Value>(this.table).set(`${ownerId.toLowerCase()}\n${name}`, value)
  }

  delete(cloud: Cloud, ownerId: string, name: string): void {
    cloud.table<Value>(this.table).delete(`${ownerId.toLowerCase()}\n${name}`)
  }

  /** In the order of their names. */
  list(cloud: Cloud, ownerId: string): [name: string, value: Value][] {
    const rows = cloud.table<Value>(this.table)
    const keys = [...cloud.keysOwnedBy(this.table, ownerId)].sort()
    return keys.map((key) => [key.slice(key.indexOf('\n') + 1), rows.get(key) as Value])
  }

  clear(cloud: Cloud, ownerId: string): void {
    for (const [name] of this.list(cloud, ownerId)) this.delete(cloud, ownerId, name)
  }
}
