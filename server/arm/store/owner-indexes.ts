import { MultiMap } from '../../common/multi-map.ts'
import type { Store } from './store.ts'

const ownerOf = (key: string): string => key.slice(0, key.indexOf('\n'))

/** Finds the rows of one owner in tables whose keys are an owner's ID, a line break and a name. */
export class OwnerIndexes {
  private readonly byTable = new Map<string, MultiMap<string>>()

  constructor(private readonly store: Store) {}

  keysOf(table: string, ownerId: string): ReadonlySet<string> {
    return (this.byTable.get(table) ?? this.index(table)).get(ownerId.toLowerCase())
  }

  private index(table: string): MultiMap<string> {
    const index = new MultiMap<string>()
    this.store.watch(table, ({ key, after }) => index[after === undefined ? 'delete' : 'add'](ownerOf(key), key))
    this.byTable.set(table, index)
    return index
  }
}
