import { resourceManagerError } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { GENERAL_FAULT } from './facts.ts'

export const expiredToken = defineScenario({
  ...GENERAL_FAULT,
  name: 'expired-token',
  summary: 'Resource Manager finds the access token expired.',
  symptom: '401 ExpiredAuthenticationToken in the middle of a long apply.',
  wayOut: 'Sign in again, and apply again.',
  onRequest({ cloud, request, fire }: ScenarioContext): undefined {
    if (request.plane !== 'management' || !fire()) return
    const expiry = new Date(cloud.clock.now() - 60_000).toISOString()
    const message = `The access token expiry UTC time '${expiry}' is earlier than current UTC time '${cloud.clock.isoNow()}'.`
    throw resourceManagerError(401, 'ExpiredAuthenticationToken', message)
  },
})
