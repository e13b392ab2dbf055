import { ArmError } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GENERAL_FAULT } from './facts.ts'

interface Params {
  status: number
  code: string
  message: string
  retryAfterSeconds: number
}

export const httpError = defineScenario<Params>({
  ...GENERAL_FAULT,
  name: 'http-error',
  summary: "A request is not handled, and gets an error of your choice in its service's envelope.",
  symptom: 'The provider retries 408, 424, 429 and most 5xx answers until its timeout, and fails at once on others.',
  wayOut: 'Apply again.',
  parameters: {
    status: { default: 500, min: 400, max: 599, isWhole: true, description: 'The HTTP status' },
    code: { default: 'InternalServerError', description: 'The error code' },
    message: { default: 'An error occurred.', description: 'The error message' },
    retryAfterSeconds: { default: -1, min: -1, description: 'The Retry-After header; -1 leaves it out' },
  },
  onRequest({ params, fire }: ScenarioContext<Params>): undefined {
    if (!fire()) return
    const headers: Record<string, string> =
      params.retryAfterSeconds < 0 ? {} : { 'retry-after': String(Math.ceil(params.retryAfterSeconds)) }
    throw new ArmError(params.status, params.code, params.message, { headers })
  },
})
