import type { Write } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

function lowerFirst(key: string): string {
  return key.charAt(0).toLowerCase() + key.slice(1)
}

export const tagKeyCaseChanged = defineScenario({
  name: 'tag-key-case-changed',
  symptom: 'Every plan changes the tags of a firewall policy: "environment" is removed and "Environment" added.',
  summary: 'Azure returns each tag key with its first letter in lower case.',
  wayOut: 'Begin tag keys with a small letter on these resources, or ignore changes to their tags.',
  types: ['Microsoft.Network/firewallPolicies', 'Microsoft.Network/networkManagers'],
  basis: 'reported',
  evidence: ['https://github.com/Azure/azure-rest-api-specs/issues/11899', providerIssue(9620), providerIssue(28680)],
  onWrite({ resource }: Write, { fire }: ScenarioContext): void {
    const tags = Object.entries(resource.tags ?? {})
    if (tags.every(([key]) => key === lowerFirst(key)) || !fire()) return
    resource.tags = Object.fromEntries(tags.map(([key, value]) => [lowerFirst(key), value]))
  },
})
