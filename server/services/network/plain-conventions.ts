import type { Conventions, ResourceId } from '../../arm/door.ts'
import { ArmError, parentNotFound, RESOURCE_MANAGER_CONVENTIONS } from '../../arm/door.ts'

const { envelope, busyStates } = RESOURCE_MANAGER_CONVENTIONS

/** For the services that share Network's namespace and none of its habits, such as Front Door and Traffic Manager. */
export const plainConventions: Partial<Conventions> = {
  envelope,
  busyStates,
  malformed: (reason: string): ArmError => new ArmError(400, 'BadRequest', `${reason}.`),
  etag: undefined,
  answersBusy: false,
}

/** Network's own ETags are weak. These are the forms of the services beside it. */
export const QUOTED_ETAG: Conventions['etag'] = { format: (version: string): string => `"${version}"`, inBody: true }
export const BARE_ETAG: Conventions['etag'] = { format: (version: string): string => version, inBody: true }

/** For `topLevelNotFound`, in a service whose children name their parent as what is missing. */
export function missingParent(_topLevel: ResourceId, child: ResourceId, action: 'read' | 'write' | 'delete'): ArmError {
  return parentNotFound(child, action)
}
