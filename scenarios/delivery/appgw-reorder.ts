import type { Answer } from '../../server/common/http.ts'
import { isObject, type Json } from '../../server/common/json.ts'
import { itemsIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GATEWAY_PLAN_FACTS } from './gateway-plans.ts'

/** The arrays of named parts in a resource, and in those parts. */
function collectionsOf(resource: Json | undefined): Json[][] {
  const fields = isObject(resource) && isObject(resource.properties) ? Object.values(resource.properties) : []
  return fields
    .filter((field) => Array.isArray(field))
    .filter((items) => items.every((item) => isObject(item) && item.name && item.id))
    .flatMap((items) => [items, ...items.flatMap(collectionsOf)])
}

export const appgwReorder = defineScenario({
  ...GATEWAY_PLAN_FACTS,
  name: 'appgw-reorder',
  symptom: "An Application Gateway's plan is never empty: the path_rule blocks of a url_path_map change places.",
  summary: 'Azure returns each collection in another order than it was sent in. The order of path rules is synthetic.',
  wayOut: 'From azurerm 3.0 on most blocks are sets. For those that are lists, only ignore_changes helps.',
  basis: 'synthetic',
  onAnswer(answer: Answer, { fire }: ScenarioContext): void {
    const collections = itemsIn(answer).flatMap(collectionsOf)
    for (const items of collections) if (items.length > 1 && fire()) items.reverse()
  },
})
