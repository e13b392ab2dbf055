import type { JsonObject } from '../common/json.ts'
import { MultiMap, NONE } from '../common/multi-map.ts'
import { idOf, lowered, type ResourceId } from './ids.ts'
import { referencesOf } from './references.ts'
import type { TypeRegistry } from './resource-type.ts'
import type { Resource } from './service.ts'
import type { Edit, Store, Table } from './store/store.ts'

export const RESOURCES_TABLE = 'resources'
const MAX_LIST_ORDERS = 16

/** One row of the resources table, under its lower-cased ID. Inline children have rows of their own. */
export interface ResourceRecord {
  readonly resource: Resource
  readonly hidden?: JsonObject | undefined
  /** Orders lists and inline arrays. */
  readonly position: number
  /** The source of the ETag. An inline child has none, and shares its parent's. */
  readonly version?: string | undefined
}

function targetsOf(resource: Resource | undefined): string[] {
  return resource ? referencesOf(resource).map(({ target }) => target.toLowerCase()) : []
}

/** Leaves alone what stays: in a large map, V8 gets slower each time that one entry is deleted and added again. */
function moveKey(index: MultiMap<string>, key: string, from: readonly string[], to: readonly string[]): void {
  const staying = from.length > 0 ? new Set(to) : undefined
  for (const place of from) if (!staying?.has(place)) index.delete(place, key)
  for (const place of to) index.add(place, key)
}

/** The stored resources, with indexes that are derived from them and so never disagree with them. */
export class Records {
  readonly table: Table<ResourceRecord>
  private readonly keysByType = new MultiMap<string>()
  private readonly keysByTypeAndParent = new Map<string, MultiMap<string>>()
  /** Also links IDs that are not stored but hold something that is, so that a delete reaches below them. */
  private readonly keysByParent = new MultiMap<string>()
  private readonly keysByTarget = new MultiMap<string>()
  private readonly keysByLookup = new MultiMap<string>()
  private readonly listOrders = new Map<string, readonly ResourceRecord[]>()
  private lastPosition = 0

  constructor(
    store: Store,
    private readonly types: TypeRegistry,
  ) {
    this.table = store.table(RESOURCES_TABLE)
    store.watch<ResourceRecord>(RESOURCES_TABLE, (edit) => this.reindex(edit))
  }

  get(id: string): ResourceRecord | undefined {
    // Most callers have the key already, and lower-casing a long ID costs more than a look-up.
    return this.table.get(id) ?? this.table.get(id.toLowerCase())
  }

  nextPosition(): number {
    return ++this.lastPosition
  }

  ofType(type: string): ResourceRecord[] {
    return this.inOrder(this.keysByType.get(type.toLowerCase()))
  }

  /** Each type of which something is stored, as one of its resources spells it. */
  storedTypes(): string[] {
    return [...this.keysByType.groups()].flatMap(([key = '']) => this.table.get(key)?.resource.type ?? [])
  }

  /** What a resource, group or subscription holds directly: of one type, or of any. */
  heldBy(parentId: string, type?: string): ResourceRecord[] {
    return this.inOrder(this.keysHeldBy(parentId, type))
  }

  keysHeldBy(parentId: string, type?: string): ReadonlySet<string> {
    if (type === undefined) return this.keysByParent.get(parentId.toLowerCase())
    return this.keysByTypeAndParent.get(lowered(type))?.get(parentId.toLowerCase()) ?? NONE
  }

  /** All that is stored below an ID, each after what it holds. */
  descendants(id: string, found: ResourceRecord[] = []): ResourceRecord[] {
    for (const key of this.keysHeldBy(id)) {
      this.descendants(key, found)
      const record = this.table.get(key)
      if (record) found.push(record)
    }
    return found
  }

  referringTo(id: string): ResourceRecord[] {
    return this.inOrder(this.keysByTarget.get(id.toLowerCase()))
  }

  lookup(key: string): ResourceRecord[] {
    return this.inOrder(this.keysByLookup.get(key.toLowerCase()))
  }

  countLookup(key: string): number {
    return this.keysByLookup.get(key.toLowerCase()).size
  }

  /** The rows that `sort` gives, kept until the next write, so that the pages of a long list do not each sort it. */
  keptOrder(list: string, sort: () => readonly ResourceRecord[]): readonly ResourceRecord[] {
    const records = this.listOrders.get(list) ?? sort()
    if (this.listOrders.size > MAX_LIST_ORDERS) this.listOrders.clear()
    this.listOrders.set(list, records)
    return records
  }

  private inOrder(keys: ReadonlySet<string>): ResourceRecord[] {
    const records: ResourceRecord[] = []
    for (const key of keys) {
      const record = this.table.get(key)
      if (record) records.push(record)
    }
    return records.length < 2 ? records : records.sort((first, second) => first.position - second.position)
  }

  private reindex({ key, before, after }: Edit<ResourceRecord>): void {
    if (this.listOrders.size > 0) this.listOrders.clear()
    this.lastPosition = Math.max(this.lastPosition, after?.position ?? 0)
    const resource = (after ?? before)?.resource
    if (!resource || before?.resource === after?.resource) return
    const id = idOf(resource.id)
    // A service's hook may throw, so it runs before any index changes.
    moveKey(this.keysByLookup, key, this.lookupKeysOf(id, before?.resource), this.lookupKeysOf(id, after?.resource))
    moveKey(this.keysByTarget, key, targetsOf(before?.resource), targetsOf(after?.resource))
    if (before && after) return
    const change = after ? 'add' : 'delete'
    this.keysByType[change](id.typeKey, key)
    const keysByParent = this.keysByTypeAndParent.get(id.typeKey) ?? new MultiMap<string>()
    keysByParent[change](id.parent?.key ?? '', key)
    if (this.keysByType.get(id.typeKey).size > 0) this.keysByTypeAndParent.set(id.typeKey, keysByParent)
    else this.keysByTypeAndParent.delete(id.typeKey)
    for (let link: ResourceId | undefined = id; link; link = link.parent) {
      if (!after && (this.table.get(link.key) || this.keysByParent.get(link.key).size > 0)) break
      this.keysByParent[change](link.parent?.key ?? '', link.key)
    }
  }

  private lookupKeysOf(id: ResourceId, resource: Resource | undefined): string[] {
    if (!resource) return []
    const { behaviours, constraints } = this.types.get(id.type)
    const keys = constraints.lookupKeys(resource).map((key) => key.toLowerCase())
    for (const behaviour of behaviours) {
      for (const key of behaviour.lookupKeys?.(resource) ?? []) if (key !== undefined) keys.push(key.toLowerCase())
    }
    return keys
  }
}
