import type { Cloud } from '../../arm/cloud.ts'
import type { Reference } from '../../arm/references.ts'
import type { Rule } from '../../arm/rules/rule.ts'
import type { Removal } from '../../arm/service.ts'

/** How Azure writes a reference. */
export interface SubResource {
  id: string
}

/** The resources of a type that refer to `id`, as Azure lists them in a back-reference. Undefined for none. */
export function backReferences(cloud: Cloud, id: string, sourceType?: string): SubResource[] | undefined {
  const sources = new Set(cloud.referrers(id, sourceType).map(({ source }) => source.id))
  return sources.size > 0 ? [...sources].map((source) => ({ id: source })) : undefined
}

/** For `afterRemove`: refuses while references remain. `holds` picks those that count; by default all do. */
export function refuseWhileReferenced(
  { cloud, resource }: Pick<Removal<unknown>, 'cloud' | 'resource'>,
  rule: Rule,
  message: (userIds: string[]) => string,
  holds: (reference: Reference) => boolean = (): boolean => true,
): void {
  const users = new Set(
    cloud
      .referrers(resource.id)
      .filter(holds)
      .map(({ source }) => source.id),
  )
  if (users.size > 0) cloud.refuse(rule, message([...users]))
}
