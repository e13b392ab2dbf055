import type { Cloud, Resource } from '../../arm/door.ts'

/** How Azure writes a reference. */
export interface SubResource {
  id: string
}

/** The resources of a type that refer to `id`, as Azure lists them in a back-reference. Undefined for none. */
export function backReferences(cloud: Cloud, id: string, sourceType?: string): SubResource[] | undefined {
  const sources = new Set(cloud.referrers(id, sourceType).map(({ source }) => source.id))
  return sources.size > 0 ? [...sources].map((source) => ({ id: source })) : undefined
}

/** For `present`: lists in each of these fields the resources of its type that refer to this one. */
export function listsReferrers(types: Record<string, string>): (view: Resource<object>, cloud: Cloud) => void {
  return ({ id, properties }, cloud): void => {
    for (const [field, type] of Object.entries(types)) {
      Object.assign(properties, { [field]: backReferences(cloud, id, type) })
    }
  }
}
