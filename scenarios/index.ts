import type { Scenario } from '../server/scenario-engine/scenario.ts'
import { apimScenarios } from './apim/index.ts'
import { deliveryScenarios } from './delivery/index.ts'
import { dnsScenarios } from './dns/index.ts'
import { generalScenarios } from './general/index.ts'
import { hybridScenarios } from './hybrid/index.ts'
import { networkScenarios } from './network/index.ts'
import { resourcesScenarios } from './resources/index.ts'
import { webScenarios } from './web/index.ts'

/** Scenarios act in this order. */
export const builtInScenarios: readonly Scenario[] = [
  ...generalScenarios,
  ...resourcesScenarios,
  ...networkScenarios,
  ...deliveryScenarios,
  ...dnsScenarios,
  ...hybridScenarios,
  ...webScenarios,
  ...apimScenarios,
]
