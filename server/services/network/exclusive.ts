// What only one resource may have, such as a priority within its parent, found without visiting the others.

import type { Cloud } from '../../arm/cloud.ts'
import { same } from '../../arm/ids.ts'
import type { Rule } from '../../arm/rules/rule.ts'
import { extendType, type RegisteredBehaviour, type Resource, type Write } from '../../arm/service.ts'

interface Claim<Properties> {
  readonly type: string
  readonly rule: Rule
  /** What the resource takes for itself, such as a hub or a priority within its parent. */
  claims(resource: Resource<Properties>): (string | undefined)[]
  message(resource: Resource<Properties>, rival: Resource<Properties>): string
}

const claimKey = (rule: Rule, type: string, claim: string): string => `${rule.name}:${type}:${claim}`

export function isClaimed(cloud: Cloud, rule: Rule, type: string, claim: string): boolean {
  return cloud.count(claimKey(rule, type, claim)) > 0
}

/** Refuses a resource that claims what another of its type already has. */
export function exclusive<Properties>({ type, rule, claims, message }: Claim<Properties>): RegisteredBehaviour {
  const lookupKeys = (resource: Resource<Properties>): string[] =>
    claims(resource).flatMap((claim) => (claim ? claimKey(rule, type, claim) : []))
  return extendType<Properties>({
    type,
    lookupKeys,
    check({ cloud, resource }: Write<Properties>): void {
      const holders = lookupKeys(resource).flatMap((key) => cloud.lookup<Properties>(key))
      const rival = holders.find(({ id }) => !same(id, resource.id))
      if (rival) cloud.refuse(rule, message(resource, rival))
    },
  })
}
