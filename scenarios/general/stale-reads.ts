import { notFound, type OperationPlan } from '../../server/arm/door.ts'
import { type Answer, ok } from '../../server/common/http.ts'
import type { JsonObject } from '../../server/common/json.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { readTarget, writeTarget } from '../requests.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  reads: number
}

/** The resource before its last write, if it existed. */
type Memory = { view: JsonObject | undefined; reads: number }

export const staleReads = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'stale-reads',
  summary: 'After a write, the next reads still give the resource as it was, or a 404 if it is new.',
  symptom: '"Provider produced inconsistent result after apply", or a state that is a step behind.',
  wayOut: 'Plan again once the reads have caught up.',
  parameters: { reads: { default: 1, isWhole: true, description: 'How many reads are stale after each write' } },
  onRequest({ cloud, request, fire, recall, remember }: ScenarioContext<Params>): Answer | undefined {
    const written = writeTarget(request)
    if (written) remember(written.id, { view: cloud.view(written.id) as JsonObject | undefined, reads: 0 })
    const id = readTarget(request)
    const memory = id && recall<Memory>(id.id)
    if (!id || !memory?.reads || !fire()) return undefined
    remember(id.id, memory.reads > 1 ? { ...memory, reads: memory.reads - 1 } : undefined)
    if (!memory.view) throw notFound(cloud, id)
    return ok(memory.view)
  },
  onOperation({ id, action }: OperationPlan, { params, recall, remember }: ScenarioContext<Params>): void {
    const memory = recall<Memory>(id.id)
    if (action && memory) remember(id.id, { ...memory, reads: params.reads })
  },
})
