import type { Answer } from '../../server/common/http.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  when: string
}

export const droppedConnection = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'dropped-connection',
  summary: 'The connection closes with no answer, before the request is handled or after it has taken effect.',
  symptom:
    '"HTTP response was nil; connection may have been reset", or "EOF". After a create that took effect, the next apply asks for an import.',
  wayOut: 'Apply again, and import what was created.',
  parameters: {
    when: { default: 'before', choices: ['before', 'after'], description: 'Before or after the request takes effect' },
  },
  onRequest({ params, fire }: ScenarioContext<Params>): Answer | undefined {
    return params.when === 'before' && fire() ? { status: 0, headers: {}, drop: true } : undefined
  },
  onAnswer(answer: Answer, { params, fire }: ScenarioContext<Params>): void {
    if (params.when === 'after' && fire()) answer.drop = true
  },
})
