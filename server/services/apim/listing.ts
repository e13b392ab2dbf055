import { type Call, listAnswer } from '../../arm/door.ts'
import type { Answer } from '../../common/http.ts'

/** A page of items that are no stored children, in API Management's form. */
export function listOf({ cloud, request, id }: Call<unknown>, items: readonly object[]): Answer {
  return listAnswer(request, items, (item) => item, cloud.type(id.type).conventions)
}

/** Other entities, listed as children of the one that was called: the products of an API. */
export function listAsChildren(call: Call<unknown>, collection: string, ids: readonly string[]): Answer {
  const { cloud, resource } = call
  const views = ids.toSorted().flatMap((id) => cloud.view(id) ?? [])
  const type = `${resource.type}/${collection}`
  const children = views.map((view) => ({ ...view, id: `${resource.id}/${collection}/${view.name}`, type }))
  return listOf(call, children)
}
