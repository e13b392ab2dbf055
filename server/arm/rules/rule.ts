import type { ErrorExtras } from '../errors.ts'
import type { Constraint, Paths } from './constraint.ts'
import { kindsIn } from './enforce.ts'
import type { Basis, KnownFact } from './known-fact.ts'

/** The values for the `{0}`, `{1}` and so on of a template. */
export type Parameters = readonly (string | number | undefined)[]

export interface RefusalExtras extends ErrorExtras {
  /** The field at fault, for a service whose errors name it. */
  readonly field?: string | undefined
}

/** A refusal before its service has given it its form. */
export interface Refusal {
  readonly rule: Rule
  readonly message: string
  readonly parameters: readonly string[]
  readonly field: string | undefined
}

export interface FormedError {
  readonly message: string
  readonly extras: ErrorExtras
}

/** A constraint of a rule. `on` names its types, where those are not all of the rule's. */
export type Case = Constraint & { readonly on?: Paths }

/** Something that Azure always refuses. */
export interface Rule extends KnownFact {
  readonly status: number
  readonly code: string
  /** Extras that every refusal by this rule has. */
  readonly extras?: ErrorExtras | undefined
  /** Azure's message with `{0}`, `{1}` and so on, for a service that sends its template too. */
  readonly template?: string | undefined
  /** The number under which that service knows the template. */
  readonly extendedCode?: string | undefined
  /** What the engine enforces by itself. Where there is nothing, code calls `cloud.refuse`. */
  readonly cases: readonly Case[]
  readonly form: RuleConventions['form']
}

type Facts = Partial<Omit<Rule, 'name' | 'types' | 'cases' | 'form'>> & { readonly types?: Paths }

/** How one service refuses: what its rows leave out, and the form of its errors. */
export interface RuleConventions extends Omit<Facts, 'types'> {
  /** Stands before each of a row's types that names no namespace. */
  readonly typePrefix?: string
  /** The code of a row that gives none, by its status. */
  readonly codes?: Readonly<Record<number, string>>
  readonly form?: ((refusal: Refusal) => FormedError) | undefined
}

/** One rule: what is refused, how Azure says so, and how that is known. It is one constraint, or has `cases`, or neither. */
export type Row = Facts & Case & { readonly summary: string; readonly cases?: readonly Case[] }

export type RuleTable<Name extends string = string> = Readonly<Record<Name, Rule>>

function toRule(name: string, conventions: RuleConventions, row: Row): Rule {
  const { summary, wayOut, template, extendedCode, extras, form, ...all } = { ...conventions, ...row }
  const { status = 400, code = all.codes?.[status], evidence = [], typePrefix = '' } = all
  if (!code) throw new Error(`The rule ${name} has no code`)
  const inFull = (paths: Paths): string[] =>
    [paths].flat().map((type) => (/^Microsoft\./.test(type) ? type : typePrefix + type))
  const types = inFull(all.types ?? [])
  const basis: Basis = all.basis ?? (row.code && evidence.length > 0 ? 'reported' : 'inferred')
  // A row's `when`, `message` and the like hold for each of its cases.
  const cases = (row.cases ?? [{}]).map((each) => ({ ...row, ...each }) as Case)
  const enforced = cases
    .filter((each) => kindsIn(each).length > 0)
    .map((each) => ({ ...each, on: inFull(each.on ?? types) }))
  return {
    name,
    summary,
    types,
    status,
    code,
    basis,
    evidence,
    wayOut,
    extras,
    template,
    extendedCode,
    form,
    cases: enforced,
  }
}

/**
 * Declares rules by their names, for `types` unless a row gives its own. A service lists the table in its `rules`. A row
 * that gives no `basis` is `reported` if it has a code and evidence of its own, and else `inferred`.
 * @example const rules = defineRules(NETWORK, 'routeTables/routes', { 'route-conflict': { summary: '...' } })
 */
export function defineRules<Name extends string>(
  conventions: RuleConventions,
  types: Paths,
  rows: Record<Name, Row>,
): RuleTable<Name> {
  const entries = Object.entries<Row>(rows).map(([name, row]) => [name, toRule(name, conventions, { types, ...row })])
  return Object.fromEntries(entries)
}
