import { type ArmRequest, type OperationPlan, same, topLevelOf } from '../../server/arm/door.ts'
import { valueAt } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { APP_TYPES } from '../../server/services/web/apps/model.ts'
import { PLAN, SITE } from '../../server/services/web/conventions.ts'
import { keepInProgress, OVERLAP_PARAMETERS, type OverlapParameters, writeInProgress } from '../overlap.ts'
import { busyError } from './busy.ts'

type Context = ScenarioContext<OverlapParameters>

function isSwap(request: ArmRequest): boolean {
  return request.method === 'POST' && same(request.segments.at(-1), 'slotsswap')
}

export const siteOperationInProgress = defineScenario<OverlapParameters>({
  name: 'site-operation-in-progress',
  symptom: 'An app or slot fails with "Cannot modify this site because another operation is in progress".',
  summary: 'The app is changed or deleted while it, one of its slots or its plan is being created, or during a swap.',
  wayOut: 'Order the slots of one app with depends_on, or apply again.',
  types: [SITE, `${SITE}/*`, PLAN],
  basis: 'recorded',
  evidence: [
    'https://github.com/Azure/azure-functions-on-container-apps/issues/34',
    'https://github.com/microsoft/vscode-azureappservice/issues/915',
  ],
  seenOn: ['4.74.0'],
  parameters: OVERLAP_PARAMETERS,

  onRequest({ cloud, request, fire }: Context): undefined {
    const isWrite = ['PUT', 'PATCH', 'DELETE'].includes(request.method) || isSwap(request)
    const site = request.id && topLevelOf(request.id)
    if (!isWrite || !site || !same(site.type, SITE)) return
    const planId = valueAt(request.json(), 'properties.serverFarmId')
    const onPlan = typeof planId === 'string' && cloud.get(planId) ? writeInProgress(cloud, planId) : undefined
    const running = writeInProgress(cloud, site.id) ?? onPlan
    if (running && fire()) throw busyError('site', running)
  },

  onOperation(plan: OperationPlan, { request, params }: Context): void {
    const isCreation = plan.action === 'create' && [...APP_TYPES, PLAN].some((type) => same(type, plan.id.type))
    if (isCreation || isSwap(request)) keepInProgress(plan, params.seconds)
  },
})
