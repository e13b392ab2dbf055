import { idOf, isWithin } from '../arm/ids.ts'
import { cloneJson } from '../common/json.ts'
import { UserError } from '../common/user-error.ts'
import type { Snapshot } from './format.ts'

/** Whether an ID, or a stored key that begins with one, belongs to a subscription. Without one, everything does. */
export function withinSubscription(subscription: string | undefined): (key: string) => boolean {
  return (key: string): boolean => !subscription || isWithin(key, `/subscriptions/${subscription}`)
}

export function idsIn({ resources = [], create = [] }: Snapshot): string[] {
  return [...resources.map(({ resource }) => resource), ...create].map(({ id }) => id)
}

/** In lower case. */
export function subscriptionsOf(ids: readonly string[]): Set<string> {
  return new Set(ids.flatMap((id) => idOf(id).subscription?.toLowerCase() ?? []))
}

/** The part of a snapshot that belongs to one subscription. The clock belongs to none. */
export function partOf(snapshot: Snapshot, subscription: string): Snapshot {
  const isInScope = withinSubscription(subscription)
  const tables = Object.entries(snapshot.tables ?? {}).map(([name, rows]) => [
    name,
    Object.fromEntries(Object.entries(rows).filter(([key]) => isInScope(key))),
  ])
  return {
    ...snapshot,
    advancedSeconds: undefined,
    resources: snapshot.resources?.filter(({ resource }) => isInScope(resource.id)),
    tables: Object.fromEntries(tables),
    create: snapshot.create?.filter(({ id }) => isInScope(id)),
  }
}

/** Gives a copy. A snapshot of one subscription moves into `subscription`, and one of several gives its part of that name. */
export function intoSubscription(snapshot: Snapshot, subscription: string): Snapshot {
  if (!/^[\w-]+$/.test(subscription)) throw new UserError(`${JSON.stringify(subscription)} is not a subscription ID.`)
  const target = subscription.toLowerCase()
  const held = subscriptionsOf(idsIn(snapshot))
  if (held.has(target)) return cloneJson(partOf(snapshot, target))
  if (held.size > 1)
    throw new UserError(`The snapshot holds ${held.size} subscriptions, and ${subscription} is not one of them.`)
  const rename = (name: string): string => (held.has(name.toLowerCase()) ? target : name)
  // Entry by entry, since the whole as text would take several times its memory.
  const move = <Entry>(entry: Entry): Entry =>
    JSON.parse(JSON.stringify(entry).replace(/(?<=\/subscriptions\/)[\w-]+/gi, rename))
  const { resources, create, tables = {} } = snapshot
  const movedTables = Object.entries(tables).map(([name, rows]) => [
    name,
    Object.fromEntries(Object.entries(rows).map(move)),
  ])
  return partOf(
    {
      ...snapshot,
      resources: resources?.map(move),
      create: create?.map(move),
      tables: Object.fromEntries(movedTables),
    },
    target,
  )
}
