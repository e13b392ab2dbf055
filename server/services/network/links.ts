// How the parts of a Network resource name one another.

import { idOf } from '../../arm/door.ts'
import type { SubResource } from '../shared/relations.ts'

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
