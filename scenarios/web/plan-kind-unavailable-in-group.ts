import type { Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PLAN } from '../../server/services/web/conventions.ts'
import { webError } from '../../server/services/web/errors.ts'
import { REGION_LACKS_FEATURE } from '../../server/services/web/plan-rules.ts'

interface Params {
  kind: string
  scope: string
}

const NO_LINUX_DYNAMIC = {
  extendedCode: '59318',
  template: 'Linux dynamic workers are not available in resource group {1}.',
}
const NO_FEATURE = {
  extendedCode: '59324',
  template:
    "Requested features '{0}' not available in resource group {1}. Please try using a different resource group or create a new one.",
}

export const planKindUnavailableInGroup = defineScenario<Params>({
  name: 'plan-kind-unavailable-in-group',
  symptom: 'A plan that works elsewhere fails with "not available in resource group" or "not supported in region".',
  summary: 'A resource group is tied to one scale unit in each region, and that unit lacks this kind of worker.',
  wayOut: 'Put the plan in a new resource group. `match.id` says which groups are affected.',
  types: [PLAN],
  basis: 'reported',
  evidence: [
    'https://github.com/shibayan/appservice-acmebot/issues/82',
    'https://github.com/Azure/azure-functions-host/issues/6014',
    'https://github.com/microsoft/AzureTRE-Deployment/issues/31',
  ],
  seenOn: ['4.74.0'],
  parameters: {
    kind: {
      default: 'any',
      choices: ['any', 'app', 'linux', 'functionapp', 'elastic'],
      description: 'The kind of plan that is refused',
    },
    scope: { default: 'group', choices: ['group', 'region'], description: 'What the error blames' },
  },
  sweep: [],

  onWrite({ id, resource, previous }: Write, { params, fire }: ScenarioContext<Params>): void {
    if (previous || !['any', resource.kind].includes(params.kind) || !fire()) return
    if (params.scope === 'region') throw webError(400, 'BadRequest', REGION_LACKS_FEATURE)
    const { reserved } = resource.properties
    const wording = reserved && resource.sku?.tier === 'Dynamic' ? NO_LINUX_DYNAMIC : NO_FEATURE
    throw webError(
      400,
      'BadRequest',
      wording,
      `${resource.sku?.tier} SKU${reserved ? ', Linux Worker' : ''}`,
      id.group?.name,
    )
  },
})
