// What each kind of constraint finds wrong with a write.
import { isObject, type Json, valueAt } from '../../common/json.ts'
import { same } from '../ids.ts'
import { referencesOf } from '../references.ts'
import { isElsewhere } from '../regions.ts'
import type { Resource, Write } from '../service.ts'
import { type Condition, holds, isBlank, valuesAt } from './conditions.ts'
import type { Constraint, Facts, Kinds, Limit, Paths } from './constraint.ts'

export interface Judged {
  readonly write: Write<unknown>
  readonly constraint: Constraint
  /** The keys under which the resource's `unique` claims are found. */
  readonly claims: readonly string[]
}

type Judges = { [Name in Exclude<keyof Kinds, 'inUse'>]: (setting: Kinds[Name], judged: Judged) => Facts[] }

function fieldsOf(paths: Paths, root: unknown): { field: string; value: Json | undefined }[] {
  return [paths].flat().flatMap((field) => valuesAt(root, field).map((value) => ({ field, value })))
}

/** Each value of the constraint's field, with the items of a list one by one. */
function givenValues({ constraint: { field = [] }, write }: Judged): { field: string; value: Json | undefined }[] {
  return fieldsOf(field, write.resource)
    .flatMap(({ field, value }) => (Array.isArray(value) ? value : [value]).map((item) => ({ field, value: item })))
    .filter(({ value }) => !isBlank(value))
}

function limitOf(limit: Limit, write: Write<unknown>): number | undefined {
  return typeof limit === 'function' ? limit(write as Write<never>) : limit
}

/** Letter case and the order of a list are no change, and an empty list is the same as none. */
function comparable(value: Json | undefined): string {
  const items = [value ?? []].flat().map((item) => JSON.stringify(item).toLowerCase())
  return items.sort().join()
}

function changesIn(paths: Paths, { resource, previous }: Write<unknown>): Facts[] {
  if (!previous) return []
  return [paths]
    .flat()
    .map((field) => ({ field, previous: valueAt(previous, field), value: valueAt(resource, field) }))
    .filter((change) => comparable(change.previous) !== comparable(change.value))
}

function rivalsAmong(holders: Resource<unknown>[], { resource }: Write<unknown>): Facts[] {
  return holders
    .filter(({ id }) => !same(id, resource.id))
    .map((rival) => ({ rival }))
    .slice(0, 1)
}

function respell({ write }: Judged, field: string, spelling: string): void {
  const [, holderPath = '', key = ''] = /^(?:(.*)\.)?([^.]*)$/.exec(field) ?? []
  const holder = holderPath ? valueAt(write.resource, holderPath) : write.resource
  if (isObject(holder) && typeof holder[key] === 'string') holder[key] = spelling
}

function metBefore(when: Condition, write: Write<unknown>): boolean {
  return write.previous !== undefined && holds(when, { ...write, resource: write.previous })
}

export const judges: Judges = {
  required: (paths, { write }): Facts[] => fieldsOf(paths, write.resource).filter(({ value }) => isBlank(value)),
  exactlyOneOf: (paths, { write }): Facts[] =>
    paths.filter((path) => holds({ [path]: true }, write)).length === 1 ? [] : [{}],
  oneOf: (choices, judged): Facts[] =>
    givenValues(judged).flatMap(({ field, value }) => {
      const choice = choices.find((each) => same(each, String(value)))
      if (choice === undefined) return { field, value, choices }
      if (judged.constraint.stage === 'shape') respell(judged, field, choice)
      return []
    }),
  range(limits, judged): Facts[] {
    const [min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY] = limits.map((limit) =>
      limitOf(limit, judged.write),
    )
    const outside = givenValues(judged).filter(({ value }) => !(Number(value) >= min && Number(value) <= max))
    return outside.map((found) => ({ ...found, min, max }))
  },
  maxLength(limit, { constraint: { field = [] }, write }): Facts[] {
    const max = limitOf(limit, write) ?? Number.POSITIVE_INFINITY
    return fieldsOf(field, write.resource)
      .filter(({ value }) => (Array.isArray(value) ? value : String(value ?? '')).length > max)
      .map((found) => ({ ...found, max }))
  },
  pattern: (pattern, judged): Facts[] =>
    givenValues(judged)
      .filter(({ value }) => !pattern.test(String(value)))
      .map((found) => ({ ...found, pattern: pattern.source })),
  needs: (condition, { write }): Facts[] => (holds(condition, write) ? [] : [{}]),
  forbids: (condition, { write }): Facts[] => (holds(condition, write) ? [{}] : []),
  immutable: (paths, { write }): Facts[] => changesIn(paths, write),
  changes: (allowed, { constraint: { field = [] }, write }): Facts[] =>
    changesIn(field, write).filter(({ previous, value }) => {
      const [, targets] = Object.entries(allowed).find(([from]) => same(from, String(previous))) ?? []
      return targets?.every((target) => !same(target, String(value)))
    }),
  tier(test, { write }): Facts[] {
    const tier = test(write)
    return tier === undefined ? [] : [{ tier }]
  },
  maxPerParent(limit, { write }): Facts[] {
    const { cloud, id } = write
    const max = limitOf(limit, write) ?? Number.POSITIVE_INFINITY
    return id.parent && cloud.countHeld(id.parent.id, id.type) > max ? [{ max, parent: id.parent.id }] : []
  },
  sameRegion: (paths, { write: { cloud, resource } }): Facts[] =>
    referencesOf(resource as Resource)
      .filter(({ path, target }) => [paths].flat().includes(path) && isElsewhere(cloud, resource, target))
      .map(({ path, target }) => ({ field: path, target })),
  unique: (_claimsOf, { write, claims }): Facts[] =>
    rivalsAmong(
      claims.flatMap((key) => write.cloud.lookup(key)),
      write,
    ),
  worldwideName: (names, { write }): Facts[] => rivalsAmong(names.holdersOf(write.cloud, write.resource.name), write),
  retiredFrom(date, { constraint: { when = {} }, write }): Facts[] {
    return write.cloud.clock.now() >= Date.parse(date) && !metBefore(when, write) ? [{ date }] : []
  },
}
