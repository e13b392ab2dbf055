/** What resources have beside their stored state, such as a gateway's counters and its log of calls. */
export class Memories {
  private readonly byOwner = new Map<string, Map<string, unknown>>()

  of<Value>(ownerId: string, name: string, create: () => Value): Value {
    const own = this.byOwner.getOrInsertComputed(ownerId.toLowerCase(), () => new Map())
    return own.getOrInsertComputed(name, create) as Value
  }

  /** By lower-cased IDs. */
  owners(): string[] {
    return [...this.byOwner.keys()]
  }

  forget(ownerKey: string): void {
    this.byOwner.delete(ownerKey)
  }
}
