import { isObject, valueAt } from '../../common/json.ts'
import type { Conventions } from '../conventions.ts'
import type { Reference } from '../references.ts'
import type { Removal, Resource, Write } from '../service.ts'
import { holds } from './conditions.ts'
import type { Constraint, Facts, Kind, Message, Stage } from './constraint.ts'
import { type Judged, judges } from './kinds.ts'
import type { Rule } from './rule.ts'

/** A constraint as a service gives it: in a rule's row, or in a type's own list, where the conventions know the rule. */
export interface DeclaredConstraint {
  readonly constraint: Constraint
  readonly rule?: Rule
}

interface Enforced {
  readonly constraint: Constraint
  readonly kind: Kind
  readonly rule: Rule
  readonly message: Message
  readonly stage: Stage
}

const KINDS = [...Object.keys(judges), 'inUse'] as Kind[]

export function kindsIn(constraint: Constraint): Kind[] {
  return KINDS.filter((kind) => constraint[kind] !== undefined)
}

/** The lookup key of something that a resource has taken for itself under a `unique` constraint. */
export function claimKey(rule: Rule, type: string, claim: string): string {
  return `${rule.name}:${type}:${claim}`
}

function fill(template: string, facts: Facts, resource: Resource<unknown>): string {
  return template.replace(/\{([a-z][\w.]*)\}/gi, (_, path: string) => {
    const value = valueAt(Object.hasOwn(facts, path.replace(/\..*/, '')) ? facts : resource, path)
    return [value]
      .flat()
      .map((item) => String(isObject(item) && item.id ? item.id : item))
      .join(', ')
  })
}

/** The constraints of one resource type, in the order in which they are enforced. */
export class TypeConstraints {
  private readonly all: readonly Enforced[]

  constructor(
    private readonly type: string,
    declared: readonly DeclaredConstraint[],
    private readonly conventions: Conventions,
  ) {
    this.all = declared.map(({ constraint, rule: own }) => {
      const [kind, ...others] = kindsIn(constraint)
      if (!kind || others.length > 0) throw new Error(`A constraint of ${type} must be of exactly one kind`)
      const general = conventions.refusals?.[kind]
      const rule = own ?? general?.rule
      const message = constraint.message ?? (rule?.template === undefined ? general?.message : [])
      if (!rule || !message) throw new Error(`The conventions of ${type} have no rule or no words for "${kind}"`)
      return { constraint, kind, rule, message, stage: constraint.stage ?? (own ? 'before-check' : 'after-check') }
    })
  }

  lookupKeys(resource: Resource<unknown>): string[] {
    return this.all.flatMap((each) => [
      ...this.claimsOf(each, resource),
      ...(each.constraint.worldwideName ? [each.constraint.worldwideName.keyOf(resource.name)] : []),
    ])
  }

  enforce(stage: Stage, write: Write<unknown>): void {
    for (const each of this.all) {
      const { constraint, kind, rule } = each
      if (each.stage !== stage || kind === 'inUse' || !holds(constraint.when ?? {}, write)) continue
      const judge = judges[kind] as (setting: unknown, judged: Judged) => Facts[]
      const claims = this.claimsOf(each, write.resource)
      for (const facts of judge(constraint[kind], { write, constraint, rule, claims })) this.refuse(each, write, facts)
    }
  }

  /** Call when all that goes has gone, so that only what would be left dangling counts. */
  enforceRemoval(removal: Removal<unknown>): void {
    for (const each of this.all) {
      const { inUse } = each.constraint
      if (!inUse) continue
      const own = inUse === true ? undefined : inUse
      const counts = (reference: Reference): boolean =>
        this.conventions.holds?.(reference, own) ?? own?.(reference) ?? true
      const references = removal.cloud.referrers(removal.resource.id).filter(counts)
      const users = [...new Set(references.map(({ source }) => source))]
      if (users.length > 0) this.refuse(each, removal, { users, user: users[0], count: users.length })
    }
  }

  private claimsOf({ constraint, rule }: Enforced, resource: Resource<unknown>): string[] {
    return (constraint.unique?.(resource as Resource<never>) ?? []).flatMap((claim) =>
      claim ? claimKey(rule, this.type, claim) : [],
    )
  }

  private refuse(
    { constraint, rule, message }: Enforced,
    { cloud, id, resource }: Write<unknown> | Removal<unknown>,
    found: Facts,
  ): void {
    const key = typeof found.field === 'string' ? found.field.replace(/.*\./, '') : undefined
    const parent = { id: id.parent?.id, name: id.parent?.name }
    const word = (template: string): string => fill(template, { ...found, key, parent }, resource)
    const words = typeof message === 'string' ? word(message) : message.map(word)
    cloud.refuse(rule, words, { field: constraint.target ?? key })
  }
}
