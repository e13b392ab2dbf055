import isEqual from 'fast-deep-equal'
import { providerIssue, same, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { delegationActions } from '../../server/services/network/core/delegations.ts'
import { SUBNET, type SubnetProperties } from '../../server/services/network/subnets.ts'

export const delegationActionsOverwritten = defineScenario({
  name: 'delegation-actions-overwritten',
  summary: 'Azure ignores the actions that are sent with a delegation, and returns its own list for the service.',
  symptom: 'A diff on service_delegation.actions that never settles.',
  wayOut: 'Write the actions that the plan shows Azure to have, or list them in lifecycle.ignore_changes.',
  types: [SUBNET],
  basis: 'recorded',
  evidence: [providerIssue(19521), providerIssue(33481)],
  seenOn: ['4.74.0'],
  enabledByDefault: true,
  onWrite({ resource }: Write, { fire }: ScenarioContext): void {
    for (const { properties } of (resource.properties as SubnetProperties).delegations ?? []) {
      const actions = Object.entries(delegationActions()).find(([name]) => same(name, properties?.serviceName))?.[1]
      if (!properties || !actions || isEqual(properties.actions?.toSorted(), actions.toSorted())) continue
      if (fire()) properties.actions = [...actions]
    }
  },
})
