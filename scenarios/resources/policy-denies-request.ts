import { providerIssue, resourceManagerError, type Write } from '../../server/arm/door.ts'
import { valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

interface Params {
  requires: string
  policy: string
}

export const policyDeniesRequest = defineScenario<Params>({
  name: 'policy-denies-request',
  summary:
    'A deny policy refuses a resource that lacks a field: by default, a subnet without a network security group.',
  symptom:
    'RequestDisallowedByPolicy, "was disallowed by policy", for an azurerm_subnet whose group is attached only by a later association.',
  wayOut: 'Declare the subnet inside azurerm_virtual_network, with its security_group.',
  types: ['Microsoft.Network/virtualNetworks/subnets'],
  basis: 'reported',
  // The policy is made up, and says nothing of a configuration until the user describes their own.
  sweep: [],
  evidence: ['https://github.com/HoussemDellai/terraform-course/issues/1', providerIssue(6839)],
  seenOn: ['4.74.0'],
  parameters: {
    requires: {
      default: 'properties.networkSecurityGroup.id',
      description: 'The path of the field that the policy demands',
    },
    policy: { default: 'Subnets should have a Network Security Group', description: 'The name of the policy' },
  },
  onWrite({ resource }: Write, { params, fire }: ScenarioContext<Params>): void {
    if (valueAt(resource, params.requires) !== undefined || !fire()) return
    const identifiers = JSON.stringify([
      { policyAssignment: { name: params.policy }, policyDefinition: { name: params.policy } },
    ])
    throw resourceManagerError(
      403,
      'RequestDisallowedByPolicy',
      `Resource '${resource.name}' was disallowed by policy. Policy identifiers: '${identifiers}'.`,
    )
  },
})
