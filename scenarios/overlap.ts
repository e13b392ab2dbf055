// For scenarios about concurrency. Each keeps writes in progress for a moment, and fires only when they really overlap.
import type { ArmRequest, Cloud, Operation, OperationPlan } from '../server/arm/door.ts'
import { idOf, isWithin, topLevelOf } from '../server/arm/door.ts'
import type { Parameter } from '../server/scenario-engine/scenario.ts'

export interface OverlapParameters {
  seconds: number
}

export const OVERLAP_PARAMETERS: { seconds: Parameter<number> } = {
  seconds: { default: 0.5, description: 'How long each write stays in progress' },
}

/** For `onOperation`. A client that polls finds the write unfinished; for one that does not, the answer itself waits. */
export function keepInProgress(plan: OperationPlan, seconds: number): void {
  plan.durationMs = Math.max(plan.durationMs, seconds * 1000)
}

/** The oldest write that is still in progress on a resource, or on anything below it. */
export function writeInProgress(cloud: Cloud, scopeId: string): Operation | undefined {
  return cloud.operations.unfinished().find(({ resourceId = '' }) => isWithin(resourceId, scopeId))
}

/** Where an operation can be polled, for messages that name it. */
export function operationUrl(cloud: Cloud, request: ArmRequest, { id, resourceId = '' }: Operation): string {
  const { subscription, namespace, key } = topLevelOf(idOf(resourceId))
  const location = cloud.get(key)?.location ?? 'global'
  return `${request.origin}/subscriptions/${subscription}/providers/${namespace}/locations/${location}/operations/${id}?api-version=${request.apiVersion.text}`
}
