import { textAt } from '../../common/json.ts'
import type { Cloud } from '../cloud.ts'
import { idOf, same, topLevelOf } from '../ids.ts'
import type { Resource, Write } from '../service.ts'

/** Gives the name of a resource's tier if that tier falls short, and nothing otherwise. */
export type TierTest = (write: Write<unknown>) => string | undefined

/** Where a tier's name is: a path in the top-level resource, or code that finds it, as an app's is in its plan. */
type TierSource = string | ((resource: Resource<unknown>, cloud: Cloud) => string | undefined)

type ColumnOf<Tier, Value> = { [Key in keyof Tier]-?: NonNullable<Tier[Key]> extends Value ? Key : never }[keyof Tier]

/**
 * A table of the tiers or SKUs of one product, with a row for each and a column for each feature or limit.
 * @example const tiers = new Tiers('sku.name', { Basic: { maxUnits: 2 }, Premium: { maxUnits: 12, hasZones: true } })
 */
export class Tiers<Tier extends object> {
  readonly all: readonly (Tier & { readonly name: string })[]

  constructor(
    private readonly source: TierSource,
    rows: Readonly<Record<string, Tier>>,
  ) {
    this.all = Object.entries(rows).map(([name, row]) => ({ ...row, name }))
  }

  /** In any letter case. */
  named(name: string | undefined): (Tier & { readonly name: string }) | undefined {
    return this.all.find((tier) => same(tier.name, name))
  }

  /** As the resource spells it, be it in the table or not. */
  nameOf(resource: Resource<unknown>, cloud: Cloud): string | undefined {
    if (typeof this.source === 'function') return this.source(resource, cloud)
    const id = idOf(resource.id)
    return textAt(id.isChild ? cloud.get(topLevelOf(id).key) : resource, this.source) || undefined
  }

  of(resource: Resource<unknown>, cloud: Cloud): (Tier & { readonly name: string }) | undefined {
    return this.named(this.nameOf(resource, cloud))
  }

  /** For a `tier` constraint: the tiers in which a column is set. A tier that the table lacks is not judged. */
  having(column: keyof Tier): TierTest {
    return ({ resource, cloud }): string | undefined => {
      const tier = this.of(resource, cloud)
      return tier && !tier[column] ? this.nameOf(resource, cloud) : undefined
    }
  }

  /** For a `tier` constraint: these tiers and no other, in the table or not. */
  among(...names: string[]): TierTest {
    return ({ resource, cloud }): string | undefined => {
      const name = this.nameOf(resource, cloud)
      return names.some((each) => same(each, name)) ? undefined : name
    }
  }

  /** For `range`, `maxLength` or `maxPerParent`. */
  limit(column: ColumnOf<Tier, number>): (write: Write<unknown>) => number | undefined {
    return ({ resource, cloud }): number | undefined => this.of(resource, cloud)?.[column] as number | undefined
  }
}
