import { providerIssue } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { isObject, type JsonObject } from '../../server/common/json.ts'
import { resourcesIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PLAN, SITE, SLOT } from '../../server/services/web/conventions.ts'

function respell(holder: JsonObject, field: string, spelling: string, fire: () => boolean): void {
  const text = holder[field]
  const respelled = typeof text === 'string' ? text.replace(/Microsoft\.Web\/serverfarms(?=\/)/i, spelling) : text
  if (respelled !== text && fire()) holder[field] = respelled
}

export const serverfarmsIdCasing = defineScenario({
  name: 'serverfarms-id-casing',
  symptom: 'A plan\'s ID that was passed along fails to parse: "the segment at position 6 didn\'t match".',
  summary:
    'Apps report their plan with serverfarms however it was written, and Resource Manager spells it serverFarms.',
  wayOut: 'Pass the ID through provider::azurerm::normalise_resource_id, or replace the word.',
  types: [PLAN, SITE, SLOT],
  basis: 'recorded',
  evidence: [providerIssue(25447), providerIssue(19600)],
  enabledByDefault: true,

  onAnswer(answer: Answer, { fire }: ScenarioContext): void {
    for (const app of resourcesIn(answer, SITE, SLOT)) respell(app.properties, 'serverFarmId', PLAN, fire)
    const error = isObject(answer.body) && answer.body.error
    if (isObject(error)) respell(error, 'message', 'Microsoft.Web/serverFarms', fire)
  },
})
