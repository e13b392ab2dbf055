import type { OperationPlan } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PLAN } from '../../server/services/web/conventions.ts'

type Context = ScenarioContext<{ reads: boolean }>

const ENVIRONMENT_FIELD = 'properties.hostingEnvironmentProfile'

export const plan201Unknown = defineScenario<{ reads: boolean }>({
  name: 'plan-201-unknown',
  symptom:
    'Creating a plan in an App Service Environment fails with "unexpected status 201" or Status=201 Code="Unknown", and the next apply demands an import.',
  summary: 'Azure stores the plan and answers 201, a status that its own API description does not list.',
  wayOut: 'Import the plan, which exists, and apply again.',
  types: [PLAN],
  basis: 'reported',
  evidence: ['https://github.com/hashicorp/terraform/issues/17477'],
  seenOn: ['2.46.0', '3.62.1', '4.74.0'],
  parameters: {
    reads: {
      default: false,
      description: 'Synthetic: reads answer 201 too, which makes older providers print "Unknown service error"',
    },
  },

  onOperation(plan: OperationPlan, { request, fire }: Context): void {
    if (request.method === 'PUT' && valueAt(plan.resource, ENVIRONMENT_FIELD) && fire()) plan.status = 201
  },

  onAnswer(answer: Answer, { request, params, fire }: Context): void {
    const isRead = request.method === 'GET' && answer.status === 200
    if (params.reads && isRead && valueAt(answer.body, ENVIRONMENT_FIELD) && fire()) answer.status = 201
  },
})
