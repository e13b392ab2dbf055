import type { Write } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { layOutPolicy } from '../../server/services/apim/policies/layout.ts'
import { SERVICE } from '../../server/services/apim/scope.ts'

export const apimPolicyReformatted = defineScenario({
  name: 'apim-policy-reformatted',
  symptom: 'A policy has a diff that never settles, or a one-line change is shown as a whole new document.',
  summary: 'Azure stores a policy in its own layout, with tabs, CRLF line ends and double quotes.',
  wayOut: 'Write attributes with double quotes. The provider overlooks white space.',
  types: [`${SERVICE}/*policies`, `${SERVICE}/*policyFragments`],
  basis: 'recorded',
  evidence: [providerIssue(29521), providerIssue(11230), providerIssue(6441)],
  seenOn: ['4.74.0'],
  enabledByDefault: true,

  onWrite({ resource: { properties } }: Write, { fire }: ScenarioContext): void {
    if (typeof properties.value !== 'string') return
    const laidOut = layOutPolicy(properties.value)
    if (laidOut !== properties.value && fire()) properties.value = laidOut
  },
})
