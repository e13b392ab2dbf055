import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  size: number
}

export const smallPages = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'small-pages',
  summary: 'Lists come in small pages, joined by nextLink.',
  symptom: 'A script or a data source that reads only the first page misses resources.',
  wayOut: 'Follow nextLink until there is none.',
  sweep: [{}],
  parameters: { size: { default: 1, min: 1, isWhole: true, description: 'The number of items on a page' } },
  onRequest({ request, params, fire }: ScenarioContext<Params>): undefined {
    if (request.isRead && request.collection && fire()) request.pageSize = params.size
  },
})
