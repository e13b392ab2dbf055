import type { Cloud } from '../../../arm/cloud.ts'
import type { Conventions } from '../../../arm/conventions.ts'
import { ArmError } from '../../../arm/errors.ts'
import type { ResourceId } from '../../../arm/ids.ts'
import { type Reference, referencesOf } from '../../../arm/references.ts'
import { isElsewhere } from '../../../arm/regions.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { extendType, type RegisteredBehaviour, type Write } from '../../../arm/service.ts'
import { stampSystemData } from '../../shared/system-data.ts'
import type { Link } from '../links.ts'
import { plainConventions, QUOTED_ETAG } from '../plain-conventions.ts'
import { NETWORK } from '../rules.ts'

export const RESOLVER_OVERVIEW = 'https://learn.microsoft.com/azure/dns/dns-private-resolver-overview'

/** A resolver, or a ruleset's link. */
export interface InNetwork {
  virtualNetwork?: Link
}

export const resolverConventionRules = defineRules(NETWORK, ['dnsResolvers*', 'dnsForwardingRulesets*'], {
  'dns-resolver-reference': {
    summary: 'A resolver, endpoint, ruleset or link names a resource that does not exist, or one in another region.',
    extras: { async: true },
    evidence: [RESOLVER_OVERVIEW],
  },
})

export const RESOLVER_CONVENTIONS: Partial<Conventions> = {
  ...plainConventions,
  statuses: { create: 202, update: 202, patch: 202 },
  etag: QUOTED_ETAG,
  childNotFound: ({ id }: ResourceId): ArmError =>
    new ArmError(404, 'NotFound', `Resource not found in database. ${id}`),
  missingReference: ({ target }: Reference, cloud: Cloud): void =>
    cloud.refuse(resolverConventionRules['dns-resolver-reference'], `The referenced resource ${target} was not found.`),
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
          resolverConventionRules['dns-resolver-reference'],
          `The referenced resource ${target} must be in the same region as ${resource.id}.`,
        )
      }
    },
  })
}
