import { type ArmError, idOf, type Operation } from '../../server/arm/door.ts'
import { PLAN } from '../../server/services/web/conventions.ts'
import { webError } from '../../server/services/web/errors.ts'

function operationName({ action, resourceId = '' }: Operation): string {
  if (!action) return 'SwapSiteSlots'
  const verb = { create: 'Create', update: 'Update', patch: 'Update', remove: 'Delete' }[action]
  return idOf(resourceId).typeKey === PLAN.toLowerCase() ? `${verb}ServerFarm` : verb
}

/** Web's answer to a write that meets another one. */
export function busyError(subject: string, operation: Operation, extendedCode?: string): ArmError {
  const template = `Cannot modify this ${subject} because another operation is in progress. Details: {0}`
  const details = `Id: ${operation.id}, OperationName: ${operationName(operation)}, WebSystemName: WebSites`
  return webError(409, 'Conflict', { extendedCode, template }, details)
}
