// What the scenarios about an Application Gateway's plan share.

import type { Write } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import { isObject, type JsonObject, valueAt } from '../../server/common/json.ts'
import { APPLICATION_GATEWAY } from '../../server/services/network/delivery/application-gateway/model.ts'

export const GATEWAY_PLAN_FACTS = {
  types: [APPLICATION_GATEWAY],
  seenOn: ['3.0.2', '4.74.0'],
  evidence: [providerIssue(16136), providerIssue(6896)],
}

/** The `properties` of each routing rule in a gateway's write. */
export function routingRulesOf({ resource }: Write): JsonObject[] {
  return [resource.properties.requestRoutingRules]
    .flat()
    .map((rule) => valueAt(rule, 'properties'))
    .filter(isObject)
}
