// What each kind of constraint finds wrong with a write.

import { isObject, type Json, valueAt, valuesAt } from '../../common/json.ts'
import { findRepeat } from '../../common/repeats.ts'
import { same } from '../ids.ts'
import { referencesOf } from '../references.ts'
import { isElsewhere } from '../regions.ts'
import type { Resource, Write } from '../service.ts'
import { type Condition, holds, isBlank, resultOf } from './conditions.ts'
import type { Constraint, Facts, Kinds, Limit, Paths } from './constraint.ts'
import type { Rule } from './rule.ts'

export interface Judged {
  readonly write: Write<unknown>
  readonly constraint: Constraint
  readonly rule: Rule
  /** The keys under which the resource's `unique` claims are found. */
  readonly claims: readonly string[]
}

type Judges = { [Name in Exclude<keyof Kinds, 'inUse'>]: (setting: Kinds[Name], judged: Judged) => Facts[] }

function fieldsOf(paths: Paths, root: unknown): { field: string; value: Json | undefined }[] {
  return [paths].flat().flatMap((field) => valuesAt(root, field).map((value) => ({ field, value })))
}

/** The values of the constraint's field that do not fit, with the items of a list one by one. */
function misfits({ constraint: { field = [], isRequired }, write }: Judged, fits: (value: Json) => boolean): Facts[] {
  return fieldsOf(field, write.resource)
    .flatMap(({ field, value }) => [value ?? ''].flat().map((item) => ({ field, value: item ?? '' })))
    .filter(({ value }) => (isBlank(value) ? isRequired : !fits(value)))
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

function respell({ constraint: { field = [] }, write }: Judged, spell: (value: string) => string | undefined): void {
  for (const path of [field].flat()) {
    const [, holderPath = '', key = ''] = /^(?:(.*)\.)?([^.]*)$/.exec(path) ?? []
    const holder = holderPath ? valueAt(write.resource, holderPath) : write.resource
    if (isObject(holder) && typeof holder[key] === 'string') holder[key] = spell(holder[key]) ?? holder[key]
  }
}

function metBefore(when: Condition, write: Write<unknown>): boolean {
  return write.previous !== undefined && holds(when, { ...write, resource: write.previous })
}

export const judges: Judges = {
  required: (paths, { write }): Facts[] => fieldsOf(paths, write.resource).filter(({ value }) => isBlank(value)),
  exactlyOneOf: (paths, { write }): Facts[] =>
    paths.filter((path) => holds({ [path]: true }, write)).length === 1 ? [] : [{}],
  oneOf(choices, judged): Facts[] {
    const choiceOf = (value: Json | undefined): string | undefined => choices.find((each) => same(each, String(value)))
    if (judged.constraint.stage === 'shape') respell(judged, choiceOf)
    return misfits(judged, (value) => choiceOf(value) !== undefined).map((found) => ({ ...found, choices }))
  },
  range(limits, judged): Facts[] {
    const [min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY] = limits.map((limit) =>
      limitOf(limit, judged.write),
    )
    const outside = misfits(judged, (value) => Number(value) >= min && Number(value) <= max)
    return outside.map((found) => ({ ...found, min, max }))
  },
  maxLength(limit, { constraint: { field = [] }, write }): Facts[] {
    const max = limitOf(limit, write) ?? Number.POSITIVE_INFINITY
    return fieldsOf(field, write.resource)
      .map(({ field, value }) => ({
        field,
        value,
        max,
        count: (Array.isArray(value) ? value : String(value ?? '')).length,
      }))
      .filter(({ count }) => count > max)
  },
  pattern: (pattern, judged): Facts[] =>
    misfits(judged, (value) => pattern.test(String(value))).map((found) => ({ ...found, pattern: pattern.source })),
  distinct: (paths, { write }): Facts[] =>
    [paths].flat().flatMap((path) => {
      const given = fieldsOf(path, write.resource).filter(({ value }) => !isBlank(value))
      return findRepeat(given, ({ value }) => String(value))?.second ?? []
    }),
  needs: (condition, { write }): Facts[] => (holds(condition, write) ? [] : [{}]),
  forbids(condition, { write }): Facts[] {
    const found = resultOf(condition, write)
    return found ? [{ found }] : []
  },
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
    return id.parent && cloud.countHeld(id.parent.id, id.type) > max ? [{ max }] : []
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
  retiredFrom(date, { constraint: { when = {} }, rule, write }): Facts[] {
    const { cloud, resource } = write
    if (cloud.calendar.isInComingYear(date)) cloud.noteRetirement(rule, date, resource.id)
    return cloud.calendar.hasReached(date) && !metBefore(when, write) ? [{ date }] : []
  },
}
