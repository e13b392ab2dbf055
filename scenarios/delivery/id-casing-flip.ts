import { type Cloud, type OperationPlan, parseId, providerIssue, type ResourceId } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { isObject, type JsonObject } from '../../server/common/json.ts'
import { itemsIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'

interface Params {
  segments: string
  until: string
}

/** An ID alternates between a fixed word and a name, and the namespace after `providers` is a fixed word too. */
function lowerKeys(id: string): string {
  const isFixed = (index: number, segments: string[]): boolean =>
    index % 2 === 1 || segments[index - 1]?.toLowerCase() === 'providers'
  return id
    .split('/')
    .map((segment, index, segments) => (isFixed(index, segments) ? segment.toLowerCase() : segment))
    .join('/')
}

function flipIds(value: unknown, flip: (id: string) => string): unknown {
  if (typeof value === 'string') return /^\/subscriptions\//i.test(value) && parseId(value) ? flip(value) : value
  if (Array.isArray(value)) return value.map((item) => flipIds(item, flip))
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, key === 'tags' ? item : flipIds(item, flip)]),
  )
}

/** An inline child is healed with the resource that holds it. */
function writtenAs(cloud: Cloud, id: ResourceId): ResourceId {
  return id.parent && cloud.type(id.type).inParent ? writtenAs(cloud, id.parent) : id
}

export const idCasingFlip = defineScenario<Params>({
  name: 'id-casing-flip',
  symptom:
    'After an edit in the portal, a plan fails with "ID was missing the `healthProbeSettings` element" or shows a change that is only letter case.',
  summary:
    'Azure answers with the IDs inside a resource in lower case, and the provider compares or parses them by case.',
  wayOut: 'Upgrade the provider. With names in lower case, no version sees them change.',
  types: ['Microsoft.Network/frontDoor*', 'Microsoft.Network/applicationGateways*', 'Microsoft.Cdn/profiles*'],
  basis: 'reported',
  evidence: [providerIssue(8208)],
  seenOn: ['2.20.0', '2.46.0', '3.0.2', '3.62.1', '4.74.0'],
  parameters: {
    segments: {
      default: 'keys',
      choices: ['keys', 'all'],
      description: 'Whether only the fixed words of an ID change, or its names too',
    },
    until: {
      default: 'off',
      choices: ['off', 'next-write'],
      description: 'Whether it lasts until the scenario is off, or an update heals the resource',
    },
  },
  sweep: [{}, { params: { segments: 'all' } }],
  onOperation({ id, action }: OperationPlan, { params, remember }: ScenarioContext<Params>): void {
    if (params.until === 'next-write' && action) remember(id.id, action === 'update' || action === 'patch' || undefined)
  },
  onAnswer(answer: Answer, { cloud, request, params, recall, fire }: ScenarioContext<Params>): void {
    if (!request.isRead || answer.status !== 200) return
    const flip = params.segments === 'all' ? (id: string): string => id.toLowerCase() : lowerKeys
    for (const view of itemsIn(answer)) {
      const id = parseId(String(view.id))
      if (id && !recall(writtenAs(cloud, id).id) && fire()) Object.assign(view, flipIds(view, flip) as JsonObject)
    }
  },
})
