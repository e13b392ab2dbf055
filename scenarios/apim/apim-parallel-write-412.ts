import { ArmError, type OperationPlan, providerIssue, same } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { parentOf, SERVICE } from '../../server/services/apim/scope.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters, writeInProgress } from '../overlap.ts'

const PRODUCT = `${SERVICE}/products`

export const apimParallelWrite412 = defineScenario<OverlapParameters>({
  name: 'apim-parallel-write-412',
  symptom:
    'Some of several API Management subscriptions, or of several product deletes, fail with 412 PreconditionFailed.',
  summary:
    'To enforce the limits of products, Azure lets only the first of overlapping writes to subscriptions through.',
  wayOut: 'Chain the subscriptions with depends_on, or apply with -parallelism=1.',
  types: [`${SERVICE}/subscriptions`, PRODUCT],
  basis: 'reported',
  evidence: [providerIssue(30112), providerIssue(24942)],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,
  actsOnDeletes: true,

  onOperation(plan: OperationPlan, { cloud, params, fire }: ScenarioContext<OverlapParameters>): void {
    const isProduct = same(plan.id.type, PRODUCT)
    if (plan.action !== (isProduct ? 'remove' : 'create')) return
    const collection = `${parentOf(plan.id).id}/${isProduct ? 'products' : 'subscriptions'}`
    if (writeInProgress(cloud, collection) && fire()) {
      const exception = 'Microsoft.WindowsAzure.ApiManagement.Management.Core.Exceptions.PreconditionFailedException'
      throw new ArmError(412, 'PreconditionFailed', `Exception of type '${exception}' was thrown.`)
    }
    keepInProgress(plan, params.seconds)
  },
})
