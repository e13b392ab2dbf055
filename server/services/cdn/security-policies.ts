import type { Service, Write } from '../../arm/door.ts'
import { azureDocs, defineRules, defineType, referencesOf, same, topLevelOf } from '../../arm/door.ts'
import { fillEachItem } from '../../common/json.ts'
import { FRONT_DOOR, PROFILE } from './conventions.ts'

const SECURITY_POLICY = `${PROFILE}/securityPolicies`

const rules = defineRules(FRONT_DOOR, '/securityPolicies', {
  'afd-firewall-sku': {
    summary: 'A security policy attaches a firewall policy of another SKU than its profile.',
    evidence: [azureDocs('articles/frontdoor/how-to-configure-endpoints')],
    wayOut: 'Give the firewall policy the sku_name of the profile.',
  },
  'afd-domain-in-two-policies': {
    summary: 'A domain or an endpoint is in two security policies.',
  },
})

const policies = defineType({
  type: SECURITY_POLICY,
  shape: ({ resource }: Write): void =>
    fillEachItem(resource.properties, { 'parameters.associations.domains': { isActive: true } }),
  check({ cloud, id, resource }: Write): void {
    const profileSku = cloud.get(topLevelOf(id).key)?.sku?.name
    for (const { path, target } of referencesOf(resource)) {
      if (path.endsWith('domains.id')) {
        const other = cloud.referrers(target, SECURITY_POLICY).find(({ source }) => source.id !== resource.id)
        if (other) {
          cloud.refuse(
            rules['afd-domain-in-two-policies'],
            `${target} is already associated with security policy ${other.source.name}.`,
          )
        }
      } else if (!same(cloud.get(target)?.sku?.name ?? profileSku, profileSku)) {
        cloud.refuse(
          rules['afd-firewall-sku'],
          `The SKU of firewall policy ${target} does not match the profile's SKU ${profileSku}.`,
        )
      }
    }
  },
})

export const securityPolicies: Service = { rules: [rules], types: [policies] }
