import { same, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GATEWAY_PLAN_FACTS, routingRulesOf } from './gateway-plans.ts'

export const appgwDropsUnusedFields = defineScenario({
  ...GATEWAY_PLAN_FACTS,
  name: 'appgw-drops-unused-fields',
  symptom: "An Application Gateway's plan is never empty: every request_routing_rule is removed and added again.",
  summary: 'Azure drops the pool and settings from a path-based rule, and the path map from a basic rule.',
  wayOut:
    'Remove backend_address_pool_name and backend_http_settings_name from PathBasedRouting rules, and url_path_map_name from Basic rules.',
  basis: 'reported',
  enabledByDefault: true,
  onWrite(write: Write, { fire }: ScenarioContext): void {
    for (const rule of routingRulesOf(write)) {
      const isPathBased = same(String(rule.ruleType), 'PathBasedRouting')
      const unused = isPathBased ? ['backendAddressPool', 'backendHttpSettings'] : ['urlPathMap']
      for (const field of unused) if (rule[field] && fire()) delete rule[field]
    }
  },
})
