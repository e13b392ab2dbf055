import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  seconds: number
}

export const latency = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'latency',
  summary: 'Each request waits before it is handled.',
  symptom: 'A slow plan or apply; with a short timeout, "HTTP response was nil" or "context deadline exceeded".',
  wayOut: 'Raise the timeouts of the resource.',
  parameters: { seconds: { default: 1, description: 'How long a request waits' } },
  async onRequest({ cloud, params, fire }: ScenarioContext<Params>): Promise<undefined> {
    if (fire()) await cloud.clock.sleep(params.seconds * 1000)
  },
})
