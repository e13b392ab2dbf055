import type { OperationPlan } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { type JsonObject, valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { isTracked } from '../../server/services/resources/groups.ts'

interface Params {
  lists: number
}

type Memory = { deleted: JsonObject[]; lists: number }

/** Each delete stores the whole list anew, so its length is bounded. */
const MAX_STALE_ENTRIES = 50

export const staleListAfterDelete = defineScenario<Params>({
  name: 'stale-list-after-delete',
  summary: "A resource group's list is cached, and still names resources that were deleted.",
  symptom: 'Destroy stops with "the Resource Group still contains Resources".',
  wayOut: 'Destroy again, or set prevent_deletion_if_contains_resources = false. 4.74.0 looks again for 10 minutes.',
  types: ['*'],
  basis: 'reported',
  evidence: ['https://github.com/Azure/azure-rest-api-specs/issues/21221', providerIssue(16155)],
  seenOn: ['4.74.0'],
  actsOnDeletes: true,
  parameters: { lists: { default: 2, isWhole: true, description: 'How many lists are stale after a delete' } },
  onOperation({ id, action, resource }: OperationPlan, { params, recall, remember }: ScenarioContext<Params>): void {
    if (action !== 'remove' || !id.group) return
    if (id.group === id) remember(id.id, undefined)
    if (!resource || !isTracked(resource)) return
    const entry = { id: resource.id, name: resource.name, type: resource.type, location: resource.location }
    const deleted = [...(recall<Memory>(id.group.id)?.deleted ?? []), entry].slice(-MAX_STALE_ENTRIES)
    remember(id.group.id, { deleted, lists: params.lists })
  },
  onAnswer({ body }: Answer, { cloud, request, fire, recall, remember }: ScenarioContext<Params>): void {
    const { id } = request
    const listed = valueAt(body, 'value')
    if (!id || request.type?.toLowerCase() !== 'microsoft.resources/resourcegroups/resources' || !Array.isArray(listed))
      return
    const memory = recall<Memory>(id.id)
    if (!memory || memory.lists < 1 || !fire()) return
    remember(id.id, memory.lists > 1 ? { ...memory, lists: memory.lists - 1 } : undefined)
    for (const entry of memory.deleted) if (!cloud.get(String(entry.id))) listed.push(entry)
  },
})
