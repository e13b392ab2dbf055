// Firewall policies for Front Door, classic, Standard and Premium.

import type { Cloud, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineRules, defineType, providerDocs, providerFile, providerIssue, same } from '../../../../arm/door.ts'
import { fillEachItem } from '../../../../common/json.ts'
import { findRepeat } from '../../../../common/repeats.ts'
import { backReferences } from '../../../shared/relations.ts'
import { NETWORK } from '../../rules.ts'
import { FRONT_DOOR, FRONT_DOOR_CONVENTIONS, presentInFrontDoorStyle } from './conventions.ts'

interface CustomRule {
  name?: string
  priority?: number
  matchConditions?: { matchVariable?: string; selector?: string }[]
}

interface ManagedRuleSet {
  ruleSetType?: string
  ruleGroupOverrides?: { rules?: { ruleId?: string }[] }[]
}

interface PolicyProperties {
  customRules: { rules: CustomRule[] }
  managedRules: { managedRuleSets: ManagedRuleSet[] }
  [field: string]: unknown
}

/** The fields that list a policy's users, with their types. */
const LINKS: Readonly<Record<string, string>> = {
  frontendEndpointLinks: `${FRONT_DOOR}/frontendEndpoints`,
  routingRuleLinks: `${FRONT_DOOR}/routingRules`,
  securityPolicyLinks: 'Microsoft.Cdn/profiles/securityPolicies',
}

/** The form of the rule IDs in each type of rule set. Azure adds rules to published versions, so no list is complete. */
const RULE_IDS: readonly (readonly [ruleSetType: RegExp, ruleId: RegExp])[] = [
  [/^(Microsoft_)?DefaultRuleSet$/i, /^(\d{6}|\d{8})$/],
  [/^Microsoft_BotManagerRuleSet$/i, /^Bot\d{6}$/i],
]

const failure = (reason: string): string =>
  `WebApplicationFirewallPolicy validation failed. More information "${reason}".`

const rules = defineRules(NETWORK, 'FrontDoorWebApplicationFirewallPolicies', {
  'frontdoor-waf-sku-changed': {
    summary: 'The SKU of an existing policy is changed.',
    immutable: 'sku.name',
    message: "Property 'WebApplicationFirewallPolicy.sku' is read-only and cannot be changed",
    basis: 'reported',
    evidence: ['https://github.com/crossplane-contrib/provider-upjet-azure/issues/542'],
  },
  'frontdoor-waf-invalid': {
    summary:
      "A policy's name is not letters and digits, two custom rules share a name or priority, or a Standard policy has managed rules.",
    cases: [
      {
        field: 'name',
        pattern: /^[a-z][a-z\d]{0,127}$/i,
        message: failure('Policy name must start with a letter and contain only letters and numbers'),
      },
      {
        when: { 'sku.name': 'Standard_AzureFrontDoor' },
        forbids: { 'properties.managedRules.managedRuleSets': true },
        message: failure('Managed rules are not supported by the Standard_AzureFrontDoor SKU'),
      },
    ],
    evidence: [
      providerDocs('cdn_frontdoor_firewall_policy'),
      providerFile('internal/services/cdn/validate/front_door_firewall_policy_name.go'),
    ],
  },
  'frontdoor-waf-selector-missing': {
    summary: 'A custom rule matches on a request header without naming it.',
    forbids: matchesUnnamedHeader,
    message: failure('Selector must be set when using RequestHeader match variable'),
    basis: 'recorded',
  },
  'frontdoor-waf-unknown-rule-id': {
    summary: 'An override names a rule ID of a form that its managed rule set does not have.',
    forbids: overridesUnknownRule,
    message: failure('Managed rule id is not supported'),
    basis: 'reported',
    evidence: [providerIssue(7044)],
    wayOut: 'An ID of a default rule set has six or eight digits, and one of the bot rule set is Bot and six digits.',
  },
  'frontdoor-waf-delete-in-use': {
    summary: 'A policy is deleted while a front end or a security policy uses it.',
    inUse: ({ source }): boolean => Object.values(LINKS).some((type) => same(type, source.type)),
    message: 'Cannot delete the policy: it is linked to {user}.',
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

function matchesUnnamedHeader({ resource }: Write<PolicyProperties>): boolean {
  const conditions = resource.properties.customRules.rules.flatMap((rule) => rule.matchConditions ?? [])
  return conditions.some(({ matchVariable, selector }) => same(matchVariable, 'RequestHeader') && !selector)
}

function overridesUnknownRule({ resource }: Write<PolicyProperties>): boolean {
  return resource.properties.managedRules.managedRuleSets.some(({ ruleSetType = '', ruleGroupOverrides = [] }) => {
    const form = RULE_IDS.find(([type]) => type.test(ruleSetType))?.[1]
    const overrides = ruleGroupOverrides.flatMap((group) => group.rules ?? [])
    return form && overrides.some(({ ruleId }) => ruleId && !form.test(ruleId))
  })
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
  check({ cloud, resource }: Write<PolicyProperties>): void {
    for (const field of ['name', 'priority'] as const) {
      const repeat = findRepeat(resource.properties.customRules.rules, (rule) => rule[field])
      if (!repeat) continue
      cloud.refuse(rules['frontdoor-waf-invalid'], failure(`Two custom rules have the ${field} ${repeat.key}`))
    }
  },
  present(view: Resource<PolicyProperties>, cloud: Cloud): void {
    for (const [field, type] of Object.entries(LINKS)) {
      view.properties[field] = backReferences(cloud, view.id, type) ?? []
    }
    presentInFrontDoorStyle(view)
  },
})

export const frontDoorFirewallPolicies: Service = { rules: [rules], types: [policies] }
