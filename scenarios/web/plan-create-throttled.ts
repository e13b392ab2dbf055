import type { Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PLAN } from '../../server/services/web/conventions.ts'
import { webError } from '../../server/services/web/errors.ts'

const THROTTLED = {
  extendedCode: '51025',
  template: 'App Service Plan Create operation is throttled for subscription {0}.',
}

export const planCreateThrottled = defineScenario({
  name: 'plan-create-throttled',
  symptom: 'Creating a plan hangs, and then fails with "App Service Plan Create operation is throttled".',
  summary: 'The subscription is throttled for new plans, and the provider retries the 429 for as long as it can.',
  wayOut: 'Wait, and create fewer plans at a time.',
  types: [PLAN],
  basis: 'reported',
  evidence: ['https://github.com/ansible-collections/azure/pull/2242'],
  sweep: [{ times: 1 }],

  onWrite({ id, previous }: Write, { fire }: ScenarioContext): void {
    if (!previous && fire()) throw webError(429, '429', THROTTLED, id.subscription)
  },
})
