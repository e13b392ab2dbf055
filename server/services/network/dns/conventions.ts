import type { Cloud, Conventions, ErrorExtras, Reference, RegisteredBehaviour, ResourceId } from '../../../arm/door.ts'
import { ArmError, errorBody, extendType, isElsewhere, referencesOf, type Write } from '../../../arm/door.ts'
import { stampSystemData } from '../../shared/system-data.ts'
import { BARE_ETAG, missingParent, plainConventions, QUOTED_ETAG } from '../plain-conventions.ts'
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

export const RESOLVER_CONVENTIONS: Partial<Conventions> = {
  ...plainConventions,
  statuses: { create: 202, update: 202, patch: 202 },
  etag: QUOTED_ETAG,
  childNotFound: ({ id }: ResourceId): ArmError =>
    new ArmError(404, 'NotFound', `Resource not found in database. ${id}`),
  missingReference: ({ target }: Reference, cloud: Cloud): void =>
    cloud.refuse(dnsRules['dns-resolver-reference'], `The referenced resource ${target} was not found.`),
}

/** What resolvers, rulesets and their children share: `systemData`, and references that stay in one region. */
export function resolverPart(type: string): RegisteredBehaviour {
  return extendType({
    type,
    shape: stampSystemData,
    check({ cloud, resource }: Write): void {
      for (const { path, target } of referencesOf(resource)) {
        if (!path.endsWith('.id') || !isElsewhere(cloud, resource, target)) continue
        cloud.refuse(
          dnsRules['dns-resolver-reference'],
          `The referenced resource ${target} must be in the same region as ${resource.id}.`,
        )
      }
    },
  })
}
