// Firewall policies for Front Door, classic, Standard and Premium.

import type { Cloud } from '../../../../arm/cloud.ts'
import { same } from '../../../../arm/ids.ts'
import type { Reference } from '../../../../arm/references.ts'
import { providerDocs, providerFile } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type Removal, type Resource, type Service, type Write } from '../../../../arm/service.ts'
import { fillEachItem } from '../../../../common/json.ts'
import { findRepeat } from '../../../../common/repeats.ts'
import { backReferences, refuseWhileReferenced } from '../../../shared/relations.ts'
import { NETWORK } from '../../rules.ts'
import { FRONT_DOOR, FRONT_DOOR_CONVENTIONS, presentInFrontDoorStyle } from './conventions.ts'

const TYPES = 'FrontDoorWebApplicationFirewallPolicies'

interface CustomRule {
  name?: string
  priority?: number
  matchConditions?: { matchVariable?: string; selector?: string }[]
}

interface PolicyProperties {
  customRules: { rules: CustomRule[] }
  managedRules: { managedRuleSets: unknown[] }
  [field: string]: unknown
}

const firewallPolicyRules = defineRules(NETWORK, TYPES, {
  'frontdoor-waf-selector-missing': {
    summary: 'A custom rule matches on a request header without naming it.',
    basis: 'recorded',
  },
  'frontdoor-waf-invalid': {
    summary:
      "A policy's name is not letters and digits, two custom rules share a name or priority, or a Standard policy has managed rules.",
    evidence: [
      providerDocs('cdn_frontdoor_firewall_policy'),
      providerFile('internal/services/cdn/validate/front_door_firewall_policy_name.go'),
    ],
  },
  'frontdoor-waf-sku-changed': {
    summary: 'The SKU of an existing policy is changed.',
    basis: 'reported',
    evidence: ['https://github.com/crossplane-contrib/provider-upjet-azure/issues/542'],
  },
  'frontdoor-waf-delete-in-use': {
    summary: 'A policy is deleted while a front end or a security policy uses it.',
    wayOut: 'Remove the link in an earlier apply.',
  },
})

const ITEM_DEFAULTS: Readonly<Record<string, object>> = {
  'customRules.rules': { enabledState: 'Enabled' },
  'customRules.rules.matchConditions': { negateCondition: false, transforms: [] },
  'managedRules.managedRuleSets': { exclusions: [], ruleGroupOverrides: [] },
  'managedRules.managedRuleSets.ruleGroupOverrides': { exclusions: [] },
  'managedRules.managedRuleSets.ruleGroupOverrides.rules': { exclusions: [] },
}

/** The fields that list a policy's users, with their types. */
const LINKS: Readonly<Record<string, string>> = {
  frontendEndpointLinks: `${FRONT_DOOR}/frontendEndpoints`,
  routingRuleLinks: `${FRONT_DOOR}/routingRules`,
  securityPolicyLinks: 'Microsoft.Cdn/profiles/securityPolicies',
}

const failure = (reason: string): string =>
  `WebApplicationFirewallPolicy validation failed. More information "${reason}".`

function checkPolicy({ cloud, resource: { name, sku, properties }, previous }: Write<PolicyProperties>): void {
  if (!/^[a-z][a-z\d]{0,127}$/i.test(name)) {
    cloud.refuse(
      firewallPolicyRules['frontdoor-waf-invalid'],
      failure('Policy name must start with a letter and contain only letters and numbers'),
    )
  }
  if (previous && !same(previous.sku?.name, sku?.name)) {
    cloud.refuse(
      firewallPolicyRules['frontdoor-waf-sku-changed'],
      "Property 'WebApplicationFirewallPolicy.sku' is read-only and cannot be changed",
    )
  }
  if (same(sku?.name, 'Standard_AzureFrontDoor') && properties.managedRules.managedRuleSets.length > 0) {
    cloud.refuse(
      firewallPolicyRules['frontdoor-waf-invalid'],
      failure('Managed rules are not supported by the Standard_AzureFrontDoor SKU'),
    )
  }
  const { rules } = properties.customRules
  for (const field of ['name', 'priority'] as const) {
    const repeat = findRepeat(rules, (rule) => rule[field])
    if (repeat)
      cloud.refuse(
        firewallPolicyRules['frontdoor-waf-invalid'],
        failure(`Two custom rules have the ${field} ${repeat.key}`),
      )
  }
  const conditions = rules.flatMap((rule) => rule.matchConditions ?? [])
  if (conditions.some(({ matchVariable, selector }) => same(matchVariable, 'RequestHeader') && !selector)) {
    cloud.refuse(
      firewallPolicyRules['frontdoor-waf-selector-missing'],
      failure('Selector must be set when using RequestHeader match variable'),
    )
  }
}

const policies = defineType<PolicyProperties>({
  type: 'Microsoft.Network/frontdoorwebapplicationfirewallpolicies',
  conventions: { ...FRONT_DOOR_CONVENTIONS, statuses: { remove: 204 }, needsLocation: false },
  regions: ['global'],
  defaults: {
    location: 'global',
    tags: {},
    properties: {
      policySettings: { enabledState: 'Enabled', mode: 'Prevention', requestBodyCheck: 'Enabled' },
      customRules: { rules: [] },
      managedRules: { managedRuleSets: [] },
      resourceState: 'Enabled',
    },
  },
  shape({ resource, previous }: Write<PolicyProperties>): void {
    resource.sku = { name: resource.sku?.name ?? previous?.sku?.name ?? 'Classic_AzureFrontDoor' }
    fillEachItem(resource.properties, ITEM_DEFAULTS)
  },
  check: checkPolicy,
  afterRemove(removal: Removal<PolicyProperties>): void {
    const isLink = ({ source }: Reference): boolean => Object.values(LINKS).some((type) => same(type, source.type))
    refuseWhileReferenced(
      removal,
      firewallPolicyRules['frontdoor-waf-delete-in-use'],
      ([user]) => `Cannot delete the policy: it is linked to ${user}.`,
      isLink,
    )
  },
  present(view: Resource<PolicyProperties>, cloud: Cloud): void {
    for (const [field, type] of Object.entries(LINKS)) {
      view.properties[field] = backReferences(cloud, view.id, type) ?? []
    }
    presentInFrontDoorStyle(view)
  },
})

export const frontDoorFirewallPolicies: Service = {
  rules: [firewallPolicyRules],
  types: [policies],
}
