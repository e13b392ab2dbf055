import { RESOURCES_TABLE, type ResourceRecord } from '../arm/records.ts'
import type { Store, Table } from '../arm/store/store.ts'
import { KnownSecrets, textsIn } from '../common/known-secrets.ts'

/** What entries are found and told apart by. */
const KEPT_FIELDS = new Set(
  'id resourceId parent references subscription type time start end method action kind scenarios rule'.split(' '),
)

/**
 * The values that Terraform marks as sensitive, which no field's name gives away. They are masked as the logs are read,
 * so one that is learnt after its request is hidden too. Only those that a resource holds anyway are stored.
 */
export class MarkedSecrets {
  private readonly known = new KnownSecrets()
  private readonly byResource: Table<string[]>

  constructor(private readonly store: Store) {
    this.byResource = store.table('secrets')
    store.watch<string[]>('secrets', ({ after }) => this.known.add(after ?? []))
  }

  add(values: readonly string[]): void {
    this.known.add(values)
    const resources = this.store.table<ResourceRecord>(RESOURCES_TABLE)
    this.store.transaction(() => {
      for (const [key] of [...this.byResource.entries()]) if (!resources.get(key)) this.byResource.delete(key)
      for (const [key, { resource }] of resources.entries()) {
        const found = textsIn(resource).flatMap((text) => this.known.findIn(text))
        const held = [...new Set(found.map(({ secret }) => secret))]
        if (String(held) === String(this.byResource.get(key) ?? [])) continue
        if (held.length > 0) this.byResource.set(key, held)
        else this.byResource.delete(key)
      }
    })
  }

  /** Call when the logs are emptied. */
  forgetUnstored(): void {
    this.known.clear()
    for (const [, values] of this.byResource.entries()) this.known.add(values)
  }

  mask<Value>(value: Value): Value {
    return this.known.isEmpty ? value : this.known.mask(value, KEPT_FIELDS)
  }
}
