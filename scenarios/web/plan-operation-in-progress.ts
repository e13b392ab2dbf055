import type { OperationPlan } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PLAN } from '../../server/services/web/conventions.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters, writeInProgress } from '../overlap.ts'
import { busyError } from './busy.ts'

type Context = ScenarioContext<OverlapParameters>

export const planOperationInProgress = defineScenario<OverlapParameters>({
  name: 'plan-operation-in-progress',
  symptom: 'A plan fails with "Cannot modify this web hosting plan because another operation is in progress".',
  summary: 'The plan is written while another operation on it, such as scaling, is still running.',
  wayOut: 'Apply again when the other operation has ended.',
  types: [PLAN],
  basis: 'reported',
  evidence: [
    'https://github.com/hashicorp/terraform-provider-azurerm/pull/28521',
    'https://github.com/microsoft/Partner-Smart-Office/issues/1',
  ],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,

  onRequest({ cloud, request, fire }: Context): undefined {
    const running = request.id && !request.isRead && writeInProgress(cloud, request.id.id)
    if (running && fire()) throw busyError('web hosting plan', running, '59205')
  },

  onOperation(plan: OperationPlan, { params }: Context): void {
    if (plan.action !== 'remove') keepInProgress(plan, params.seconds)
  },
})
