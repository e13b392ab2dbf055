import { ArmError, providerIssue } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

interface Params {
  seconds: number
  requests: number
}

type Memory = { throttledUntil: number; allowance: number }

export const subscriptionThrottled = defineScenario<Params>({
  name: 'subscription-throttled',
  summary:
    'The subscription has used up its requests. It is throttled for a while, and again after each new allowance.',
  symptom: 'Plan and apply stall on 429 SubscriptionRequestsThrottled; at worst "context deadline exceeded".',
  wayOut: 'Obey Retry-After, as the provider does. Lower -parallelism, or split the configuration.',
  types: ['*'],
  basis: 'reported',
  evidence: [
    'https://github.com/webdevops/azure-metrics-exporter/issues/36',
    'https://github.com/Azure/azqr/issues/260',
    providerIssue(18634),
  ],
  seenOn: ['4.74.0'],
  sweep: [{ times: 3 }],
  parameters: {
    seconds: { default: 1, description: 'How long each spell of throttling lasts' },
    requests: { default: 100, isWhole: true, description: 'How many requests pass between two spells' },
  },
  onRequest({ cloud, request, params, fire, recall, remember }: ScenarioContext<Params>): undefined {
    const subscription = request.id?.subscription
    if (!subscription) return
    const key = `/subscriptions/${subscription}`
    const now = cloud.clock.now()
    let memory = recall<Memory>(key)
    if (memory && now >= memory.throttledUntil && memory.allowance >= 1) {
      remember(key, { ...memory, allowance: memory.allowance - 1 })
      return
    }
    if (!fire()) return
    if (!memory || now >= memory.throttledUntil)
      memory = { throttledUntil: now + params.seconds * 1000, allowance: params.requests }
    remember(key, memory)
    const seconds = Math.ceil((memory.throttledUntil - now) / 1000)
    const kind = request.isRead ? 'read' : 'write'
    const message = `Number of '${kind}' requests for subscription '${subscription}' exceeded the limit. Please try again after '${seconds}' seconds.`
    throw new ArmError(429, 'SubscriptionRequestsThrottled', message, {
      fromResourceManager: true,
      headers: { 'retry-after': String(seconds) },
    })
  },
})
