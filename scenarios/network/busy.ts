// How Network names and reports a write that is still in progress.
import type { Cloud, Operation, Resource } from '../../server/arm/door.ts'
import { idOf, lastSegment, parseId, referencesOf, topLevelOf } from '../../server/arm/door.ts'
import { writeInProgress } from '../overlap.ts'

export const NETWORKS = ['Microsoft.Network/virtualNetworks', 'Microsoft.Network/virtualNetworks/*']

/** Such as `PutSubnetOperation`. */
export function operationName({ resourceId = '', action }: Pick<Operation, 'resourceId' | 'action'>): string {
  const noun = lastSegment(idOf(resourceId).type).replace(/s$/, '')
  return `${action === 'remove' ? 'Delete' : 'Put'}${noun.charAt(0).toUpperCase()}${noun.slice(1)}Operation`
}

/** The first of these IDs whose top-level resource is being written, with that write. */
export function firstBusy(cloud: Cloud, ids: readonly string[]): { id: string; operation: Operation } | undefined {
  for (const id of ids) {
    const parsed = parseId(id)
    const operation = parsed && writeInProgress(cloud, topLevelOf(parsed).key)
    if (operation) return { id, operation }
  }
  return undefined
}

export function idsNamedIn(body: object): string[] {
  return referencesOf(body as Resource).map(({ target }) => target)
}

export function notProvisionedMessage(userId: string, busy: { id: string; operation: Operation }): string {
  return `Cannot proceed with operation because resource ${busy.id} used by resource ${userId} is not in Succeeded state. Resource is in Updating state and the last operation that updated/is updating the resource is ${operationName(busy.operation)}.`
}
