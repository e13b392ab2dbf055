import type { Cloud, OperationPlan } from '../../server/arm/door.ts'
import { ArmError, idOf, providerFile, providerIssue, same, topLevelOf } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { usersOf } from '../../server/services/network/hybrid/firewall/ip-groups.ts'
import {
  FIREWALL,
  FIREWALL_POLICY,
  IP_GROUP,
  RULE_COLLECTION_GROUP,
} from '../../server/services/network/hybrid/type-names.ts'
import { backReferences } from '../../server/services/shared/relations.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters } from '../overlap.ts'

type Context = ScenarioContext<OverlapParameters>

/** The firewalls that run a policy, or one that inherits from it. */
function firewallsOfPolicy(cloud: Cloud, policyId: string): string[] {
  const policies = [{ id: policyId }, ...(backReferences(cloud, policyId, FIREWALL_POLICY) ?? [])]
  return policies.flatMap(({ id }) => backReferences(cloud, id, FIREWALL) ?? []).map(({ id }) => id)
}

function firewallsOfGroup(cloud: Cloud, groupId: string): string[] {
  const throughPolicies = usersOf(cloud, groupId, FIREWALL_POLICY).flatMap(({ id }) => firewallsOfPolicy(cloud, id))
  return [...new Set([...usersOf(cloud, groupId, FIREWALL).map(({ id }) => id), ...throughPolicies])]
}

function updateGroup(plan: OperationPlan, { cloud, params, fire }: Context): void {
  const own = firewallsOfGroup(cloud, plan.id.key)
  if (plan.action !== 'update' || own.length === 0) return
  keepInProgress(plan, params.seconds)
  const busy = cloud.operations
    .unfinished()
    .flatMap(({ resourceId }) =>
      resourceId && same(idOf(resourceId).type, IP_GROUP) ? firewallsOfGroup(cloud, resourceId) : [],
    )
  const faulted = own.filter((id) => busy.includes(id))
  if (faulted.length === 0 || !fire()) return
  for (const id of faulted)
    cloud.update(id, ({ properties }) => Object.assign(properties, { provisioningState: 'Failed' }))
  const message = `Put on IP Groups ${plan.id.name} Failed with ${faulted.length} faulted referenced firewalls`
  plan.error = new ArmError(400, 'IpGroupsUpdateFailed', message)
}

function changePolicy(plan: OperationPlan, { cloud, fire }: Context): void {
  const policy = topLevelOf(plan.id)
  const faulted = firewallsOfPolicy(cloud, policy.key).filter(
    (id) => cloud.get(id)?.properties.provisioningState === 'Failed',
  )
  if (plan.action === 'patch' || faulted.length === 0 || !fire()) return
  const message = `Put on Firewall Policy ${policy.name} Failed with ${faulted.length} faulted referenced firewalls`
  plan.error = new ArmError(400, 'FirewallPolicyUpdateFailed', message)
  // The provider never reads a delete's operation, and would wait for the resource to go until its timeout.
  if (plan.action === 'remove') plan.polling = 'none'
}

export const ipGroupUpdateFaultsFirewall = defineScenario<OverlapParameters>({
  name: 'ip-group-update-faults-firewall',
  symptom:
    'IpGroupsUpdateFailed: "Failed with 1 faulted referenced firewalls". Later applies and the destroy fail with FirewallPolicyUpdateFailed.',
  summary: 'Two IP groups of one firewall are updated at the same time, which leaves the firewall in the Failed state.',
  wayOut:
    'Update one group at a time. azurerm 4.74.0 does so once a refresh has shown it the firewall or policy. To recover, write the firewall again.',
  types: [IP_GROUP, FIREWALL_POLICY, RULE_COLLECTION_GROUP],
  basis: 'reported',
  evidence: [providerIssue(19843), providerFile('internal/services/network/ip_group_resource.go')],
  parameters: OVERLAP_PARAMETERS,
  onOperation(plan: OperationPlan, context: Context): void {
    if (same(plan.id.type, IP_GROUP)) updateGroup(plan, context)
    else changePolicy(plan, context)
  },
})
