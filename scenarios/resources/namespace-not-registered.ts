import { providerIssue, resourceManagerError } from '../../server/arm/door.ts'
import { globMatcher } from '../../server/common/glob.ts'
import type { Answer } from '../../server/common/http.ts'
import { itemsIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

interface Params {
  namespace: string
}

const ALWAYS_REGISTERED = /^Microsoft\.(Resources|Authorization|Features|Management)$/i

function keyOf({ request }: ScenarioContext<Params>, namespace: string | undefined): string {
  return `/subscriptions/${request.id?.subscription}/providers/${namespace}`
}

function isUnregistered(context: ScenarioContext<Params>, namespace: string): boolean {
  return (
    !ALWAYS_REGISTERED.test(namespace) &&
    globMatcher(context.params.namespace)(namespace) &&
    !context.recall(keyOf(context, namespace))
  )
}

export const namespaceNotRegistered = defineScenario<Params>({
  name: 'namespace-not-registered',
  summary: 'The subscription is not registered for a namespace until a client registers it.',
  symptom: 'MissingSubscriptionRegistration: the subscription "is not registered to use namespace".',
  wayOut: 'Let the provider register it, through resource_provider_registrations or resource_providers_to_register.',
  types: ['*'],
  basis: 'reported',
  evidence: ['https://github.com/nforgeio/neonKUBE/issues/1670', providerIssue(28665)],
  seenOn: ['4.74.0'],
  parameters: { namespace: { default: '*', description: 'Which namespaces, with * as a wildcard' } },
  onRequest(context: ScenarioContext<Params>): undefined {
    const { id, method, segments } = context.request
    if (method === 'POST' && segments.length === 5 && segments[4]?.toLowerCase() === 'register')
      context.remember(keyOf(context, segments[3]), true)
    if (method !== 'PUT' || !id?.subscription || !isUnregistered(context, id.namespace) || !context.fire()) return
    throw resourceManagerError(
      409,
      'MissingSubscriptionRegistration',
      `The subscription is not registered to use namespace '${id.namespace}'.`,
    )
  },
  onAnswer(answer: Answer, context: ScenarioContext<Params>): void {
    for (const provider of itemsIn(answer)) {
      if (provider.registrationState && isUnregistered(context, String(provider.namespace)) && context.fire())
        provider.registrationState = 'NotRegistered'
    }
  },
})
