// What a row can say of a resource. docs/contributing.md shows each kind in use.
import type { Reference } from '../references.ts'
import type { Resource, Write } from '../service.ts'
import type { Condition } from './conditions.ts'
import type { TierTest } from './tiers.ts'
import type { WorldwideNames } from './worldwide-names.ts'

/** Dotted paths from the top of a resource, such as `properties.rules.priority`. A list on the way means each item. */
export type Paths = string | readonly string[]

/** A number, or one that depends on the resource, as `tiers.limit('maxWorkers')` does. Nothing means no limit. */
export type Limit = number | ((write: Write<never>) => number | undefined)

/** Each kind of constraint. Its comment names the facts that a message can use beside `{field}`, `{value}` and `{parent}`. */
export interface Kinds {
  /** These must have a value. */
  readonly required: Paths
  /** Of these, one must have a value and no more. */
  readonly exactlyOneOf: readonly string[]
  /** `field`, if it has a value, is one of these in any letter case. `{choices}`. */
  readonly oneOf: readonly string[]
  /** `field`, if it has a value, lies between these, which are included. `{min}`, `{max}`. */
  readonly range: readonly [min: Limit, max: Limit]
  /** `field` has at most so many characters or items. `{max}`, `{count}`. */
  readonly maxLength: Limit
  /** `field`, if it has a value, matches. `{pattern}`. */
  readonly pattern: RegExp
  /** No two items of a list have the same value here, as in `properties.rules.priority`. Letter case is no difference. */
  readonly distinct: Paths
  /** With `when`: one thing needs another. */
  readonly needs: Condition
  /** With `when`, or with several fields: things that exclude each other. What a function returns is `{found}`. */
  readonly forbids: Condition
  /** These are fixed at creation. Letter case and the order of a list are no change. `{previous}`. */
  readonly immutable: Paths
  /** For each value of `field`, those that it may change to. One that is not listed may change to any. `{previous}`. */
  readonly changes: Readonly<Record<string, readonly string[]>>
  /** With `when`: a feature of some tiers, as in `tiers.having('hasZones')`. `{tier}`. */
  readonly tier: TierTest
  /** How many of this type one parent may hold. `{max}`. */
  readonly maxPerParent: Limit
  /** The targets of these references, such as `properties.subnet.id`, are in the resource's region. `{target}`. */
  readonly sameRegion: Paths
  /** What no two resources of this type may both have, such as a priority within a parent. `{rival.id}` and so on. */
  readonly unique: (resource: Resource<never>) => readonly (string | undefined)[]
  /** The name is one of these, which no other resource in Azure may have. `{rival.id}` and so on. */
  readonly worldwideName: WorldwideNames
  /** From this day, such as `2025-03-31`, nothing new meets `when`. What met it before stays usable. `{date}`. */
  readonly retiredFrom: string
  /** No delete while others refer to it. A function picks those that count. `{users}`, `{user}`, `{count}`. */
  readonly inUse: true | ((reference: Reference) => boolean)
}

export type Kind = keyof Kinds

/** What a broken constraint has found, by the names that messages use. */
export type Facts = Readonly<Record<string, unknown>>

/**
 * Azure's words. `{name}` stands for a fact or else for a path of the resource, as in `{id}` and `{sku.name}`. A
 * resource stands for its ID, and has fields too: `{parent.name}`. A list gives the parameters of the rule's `template`.
 */
export type Message = string | readonly string[]

/** One kind, and how it applies. */
export interface Constraint extends Partial<Kinds> {
  readonly field?: Paths
  /** For `oneOf`, `range` and `pattern`: a `field` without a value breaks it too, with an empty `{value}`. */
  readonly isRequired?: true
  /** Limits the constraint to some writes. */
  readonly when?: Condition
  /** By default, what the type's conventions say for this kind. */
  readonly message?: Message
  /** The field that the error names, for a service whose errors do. By default, the one at fault. */
  readonly target?: string
  /**
   * When it is enforced: before the resource is stored, or before or after the type's `check` hooks. A rule's comes
   * before them, and a type's own after. At `shape`, `oneOf` also gives the value its listed spelling.
   */
  readonly stage?: Stage
}

export type Stage = 'shape' | 'before-check' | 'after-check'
