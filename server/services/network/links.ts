// How the parts of a Network resource name one another.

import type { Cloud } from '../../arm/cloud.ts'
import { idOf } from '../../arm/ids.ts'
import type { Resource } from '../../arm/service.ts'
import { backReferences, type SubResource } from '../shared/relations.ts'

/** A reference as a request may give it. */
export type Link = Partial<SubResource>

/** An inline child, as its parent's `shape` and `present` see it. */
export interface Child<Properties> {
  id?: string
  name?: string
  properties?: Properties
}

export function parentIdOf({ id }: { id: string }): string {
  return idOf(id).parent?.id ?? ''
}

/** For `present`: lists in each of these fields the resources of its type that refer to this one. */
export function listsReferrers(types: Record<string, string>): (view: Resource<object>, cloud: Cloud) => void {
  return ({ id, properties }, cloud): void => {
    for (const [field, type] of Object.entries(types)) {
      Object.assign(properties, { [field]: backReferences(cloud, id, type) })
    }
  }
}
