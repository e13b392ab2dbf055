import type { Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GATEWAY_PLAN_FACTS, routingRulesOf } from './gateway-plans.ts'

const STEP = 10

export const appgwAssignsPriority = defineScenario({
  ...GATEWAY_PLAN_FACTS,
  name: 'appgw-assigns-priority',
  symptom:
    "An Application Gateway's plan is never empty: every request_routing_rule is removed and added again, without its priority.",
  summary: 'Azure gives a priority to each routing rule that has none.',
  wayOut: 'Give every request_routing_rule a priority.',
  basis: 'reported',
  onWrite(write: Write, { fire }: ScenarioContext): void {
    const rules = routingRulesOf(write)
    const taken = new Set(rules.map(({ priority }) => priority))
    let next = 10_000
    for (const rule of rules.filter(({ priority }) => priority === undefined)) {
      if (!fire()) return
      do next += STEP
      while (taken.has(next))
      rule.priority = next
    }
  },
})
