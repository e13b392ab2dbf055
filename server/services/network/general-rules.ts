// The kinds of refusal that every Network type shares. A family declares how they apply to each of its types.

import { type Reference, referencesOf } from '../../arm/references.ts'
import { isElsewhere } from '../../arm/regions.ts'
import type { Rule } from '../../arm/rules/rule.ts'
import { extendType, type RegisteredBehaviour, type Removal, type Write } from '../../arm/service.ts'
import { type Json, valueAt } from '../../common/json.ts'
import { refuseWhileReferenced } from '../shared/relations.ts'
import { refuseDangling } from './conventions.ts'
import { checkNames, tidyAllReferences } from './network-type.ts'
import { networkRules } from './rules.ts'

export interface GeneralRules {
  readonly type: string
  /** 80 unless given. The naming rule also covers the inline children. `false` turns it off. */
  readonly maxNameLength?: number | false
  /** Paths, such as `properties.nextHopType`, that must have a value. */
  readonly required?: readonly string[]
  /** Paths of references, such as `properties.subnet.id`, whose targets must be in the resource's own region. */
  readonly sameRegion?: readonly string[]
  /** Paths that are fixed at creation, each with Azure's own rule for it, or `true` for the general one. */
  readonly immutable?: Readonly<Record<string, Rule | true>>
  /** Refuses a delete while others refer to the resource. `{}` gives the general rule, and counts Network and Compute. */
  readonly inUse?: {
    readonly rule?: Rule
    message?(id: string, userIds: string[]): string
    holds?(reference: Reference): boolean
  }
  /** For a child type: how many of it one parent may hold. */
  readonly maxPerParent?: number
  /** Reduces each nested `{ id, ... }` to its ID, in the letter case in which the target is stored. */
  readonly tidiesReferences?: boolean
}

function checkRegions({ cloud, resource }: Write, paths: readonly string[]): void {
  for (const reference of referencesOf(resource)) {
    if (paths.includes(reference.path) && isElsewhere(cloud, resource, reference.target)) {
      refuseDangling(reference, cloud, networkRules['network-reference-across-regions'])
    }
  }
}

/** Letter case and the order of a list are no change, and an empty list is the same as none. */
function comparable(value: Json | undefined): string {
  const items = [value ?? []].flat().map((item) => JSON.stringify(item).toLowerCase())
  return items.sort().join()
}

function isBlank(value: Json | undefined): boolean {
  return (value ?? '') === '' || (Array.isArray(value) && value.length === 0)
}

function checkImmutable({ cloud, resource, previous }: Write, fields: Readonly<Record<string, Rule | true>>): void {
  for (const [path, rule] of Object.entries(fields)) {
    if (comparable(valueAt(previous, path)) === comparable(valueAt(resource, path))) continue
    const message = `The property ${path} of the existing resource ${resource.id} cannot be changed.`
    cloud.refuse(rule === true ? networkRules['network-immutable-field'] : rule, message)
  }
}

/**
 * The general refusals for one type. List it in a service's `types`, beside the type's own definition.
 * @example generalRules({ type: NAT_GATEWAY, sameRegion: ['properties.publicIpAddresses.id'], immutable: { zones: true }, inUse: {} })
 */
export function generalRules(rules: GeneralRules): RegisteredBehaviour {
  const { type, maxNameLength = 80, required = [], sameRegion, immutable, inUse, maxPerParent } = rules
  return extendType({
    type,
    shape(write: Write): void {
      if (maxNameLength) checkNames(write, maxNameLength)
      if (rules.tidiesReferences) tidyAllReferences(write)
    },
    check(write: Write): void {
      const { cloud, id, resource } = write
      for (const path of required.filter((field) => isBlank(valueAt(resource, field)))) {
        cloud.refuse(
          networkRules['network-required-field'],
          `Cannot parse the request. The property ${path} of ${resource.id} is required.`,
        )
      }
      if (sameRegion) checkRegions(write, sameRegion)
      if (immutable && write.previous) checkImmutable(write, immutable)
      if (maxPerParent && id.parent && cloud.countHeld(id.parent.key, type) > maxPerParent) {
        cloud.refuse(
          networkRules['network-limit-exceeded'],
          `Resource ${id.parent.id} cannot hold more than ${maxPerParent} of ${type}.`,
        )
      }
    },
    afterRemove(removal: Removal): void {
      if (!inUse) return
      const { id } = removal.resource
      const message = (users: string[]): string =>
        inUse.message?.(id, users) ?? `Resource ${id} cannot be deleted because it is in use by ${users.join(', ')}.`
      refuseWhileReferenced(
        removal,
        inUse.rule ?? networkRules['network-delete-in-use'],
        message,
        (reference) => removal.cloud.type(type).conventions.holds?.(reference, inUse.holds) ?? true,
      )
    },
  })
}
