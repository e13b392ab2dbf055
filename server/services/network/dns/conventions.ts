import type { Cloud, Conventions, ErrorExtras, Reference, ResourceId } from '../../../arm/door.ts'
import { ArmError, errorBody } from '../../../arm/door.ts'
import { BARE_ETAG, missingParent, plainConventions } from '../plain-conventions.ts'
import { dnsRules } from './rules.ts'

export function preconditionFailed(noun: string, extras: ErrorExtras = {}): Conventions['preconditionFailed'] {
  return ({ name }: ResourceId, header: string): ArmError => {
    const reason =
      header === 'if-match' ? 'has been modified (etag mismatch)' : 'exists already and hence cannot be created again'
    return new ArmError(412, 'PreconditionFailed', `The ${noun} ${name} ${reason}.`, extras)
  }
}

/** The habits of public and private DNS, whose errors have no `error` wrapper. */
export const DNS_CONVENTIONS: Partial<Conventions> = {
  ...plainConventions,
  envelope: errorBody,
  childNotFound: ({ name, group, subscription }: ResourceId): ArmError =>
    new ArmError(
      404,
      'NotFound',
      `The resource record '${name}' does not exist in resource group '${group?.name}' of subscription '${subscription}'.`,
    ),
  topLevelNotFound: missingParent,
  preconditionFailed: preconditionFailed('Zone'),
  missingReference: ({ target }: Reference, cloud: Cloud): void =>
    cloud.refuse(dnsRules['dns-dangling-reference'], `The referenced resource '${target}' was not found.`),
  etag: BARE_ETAG,
  removedStatus: 200,
  pageSize: 100,
  listOrder: 'name',
}
