import { displayRegion, idOf, type Resource, same, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PLAN } from '../../server/services/web/conventions.ts'
import { webError } from '../../server/services/web/errors.ts'

const NO_QUOTA = {
  template:
    'Operation cannot be completed without additional quota. Additional details - Location: {0} Current Limit: {1}. Current Usage: {2}. Additional required for this deployment: {3}.',
}

/** A plan without workers of its own counts as one. */
function workersOf(plan: Resource | undefined): number {
  return plan ? plan.sku?.capacity || 1 : 0
}

export const planQuotaAs401 = defineScenario<{ limit: number }>({
  name: 'plan-quota-as-401',
  symptom:
    'A plan fails with 401 Unauthorized, as if sign-in had failed: "Operation cannot be completed without additional quota".',
  summary: "The subscription's quota of workers in the region is too low, and often zero.",
  wayOut: 'Ask for quota, or choose another region.',
  types: [PLAN],
  basis: 'recorded',
  evidence: ['https://github.com/DataDog/stratus-red-team/pull/875', 'https://github.com/Azure/azure-cli/issues/31665'],
  seenOn: ['4.74.0'],
  parameters: {
    limit: { default: 0, isWhole: true, description: 'The workers that a subscription may have in each region' },
  },
  sweep: [],

  onWrite({ cloud, id, resource, previous }: Write, { params, fire }: ScenarioContext<{ limit: number }>): void {
    const needed = workersOf(resource) - workersOf(previous)
    if (needed <= 0) return
    const usage = cloud
      .ofType(PLAN)
      .filter((plan) => plan.location === resource.location && same(idOf(plan.id).subscription, id.subscription))
      .reduce((sum, plan) => sum + workersOf(plan), 0)
    if (usage + needed <= params.limit || !fire()) return
    throw webError(401, 'Unauthorized', NO_QUOTA, displayRegion(resource.location ?? ''), params.limit, usage, needed)
  },
})
