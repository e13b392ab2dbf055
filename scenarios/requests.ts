import { type ArmRequest, polledOperation, type ResourceId } from '../server/arm/door.ts'

/** The resource that a request reads, unless it is a list, a poll or no read at all. */
export function readTarget(request: ArmRequest): ResourceId | undefined {
  return request.isRead && !request.collection && polledOperation(request) === undefined ? request.id : undefined
}

/** The resource that a PUT, a PATCH or a DELETE names. */
export function writeTarget(request: ArmRequest): ResourceId | undefined {
  return request.isRead || request.method === 'POST' || request.collection ? undefined : request.id
}
