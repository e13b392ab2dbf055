import type { Write } from '../../server/arm/door.ts'
import { providerIssue } from '../../server/arm/door.ts'
import { fieldOf } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { isTracked } from '../../server/services/resources/groups.ts'

interface Params {
  name: string
  value: string
}

export const policyAddsTags = defineScenario<Params>({
  name: 'policy-adds-tags',
  summary: 'An Azure Policy adds a tag to each resource that is written without it.',
  symptom: 'Every plan wants to remove a tag that nobody wrote.',
  wayOut: 'Write the tag in the configuration, or list it in lifecycle.ignore_changes.',
  types: ['*'],
  basis: 'reported',
  // The policy is made up, so it would fail any configuration.
  sweep: [],
  evidence: ['https://github.com/microsoft/AzureTRE/issues/260', providerIssue(22304)],
  seenOn: ['4.74.0'],
  parameters: {
    name: { default: 'CostCenter', description: 'The name of the tag' },
    value: { default: 'unassigned', description: 'Its value' },
  },
  onWrite({ resource }: Write, { params, fire }: ScenarioContext<Params>): void {
    if (!isTracked(resource) || fieldOf(resource.tags ?? {}, params.name) !== undefined || !fire()) return
    resource.tags = { ...resource.tags, [params.name]: params.value }
  },
})
