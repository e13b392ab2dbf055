// Firewall policies for Application Gateway. Front Door has a type of its own.

import type { Service, Write } from '../../../arm/door.ts'
import { azureDocs, defineRules, isWithin } from '../../../arm/door.ts'
import { fillEachItem } from '../../../common/json.ts'
import { findRepeat } from '../../../common/repeats.ts'
import { listsReferrers } from '../../shared/relations.ts'
import { networkType } from '../network-type.ts'
import { NETWORK } from '../rules.ts'
import { APPLICATION_GATEWAY } from './application-gateway/model.ts'

const WAF_POLICY = 'Microsoft.Network/ApplicationGatewayWebApplicationFirewallPolicies'

interface PolicyProperties {
  customRules?: { name?: string; priority?: number }[]
  managedRules?: {
    managedRuleSets?: { ruleSetType?: string; ruleGroupOverrides?: { rules?: { sensitivity?: string }[] }[] }[]
  }
}

const rules = defineRules(NETWORK, WAF_POLICY, {
  'waf-custom-rule-repeated': {
    summary: 'Two custom rules have the same name or priority.',
    evidence: [azureDocs('articles/web-application-firewall/ag/custom-waf-rules-overview')],
  },
  'waf-primary-rule-set': {
    summary: 'A policy does not have exactly one of the OWASP and Microsoft_DefaultRuleSet rule sets.',
    needs: hasOnePrimaryRuleSet,
    message: 'Firewall policy {id} must have exactly one valid primary rule set attached.',
  },
})

const ITEM_DEFAULTS: Readonly<Record<string, object>> = {
  customRules: { state: 'Enabled', skippedManagedRuleSets: [] },
  'customRules.matchConditions': { negationConditon: false, transforms: [] },
  'managedRules.exclusions': { exclusionManagedRuleSets: [] },
  'managedRules.managedRuleSets': { ruleGroupOverrides: [] },
  'managedRules.managedRuleSets.ruleGroupOverrides': { rules: [] },
  'managedRules.managedRuleSets.ruleGroupOverrides.rules': { state: 'Disabled' },
}

function hasOnePrimaryRuleSet({ resource }: Write<PolicyProperties>): boolean {
  const sets = resource.properties.managedRules?.managedRuleSets ?? []
  return sets.filter(({ ruleSetType = '' }) => /^(OWASP|Microsoft_DefaultRuleSet)$/i.test(ruleSetType)).length === 1
}

const policies = networkType<PolicyProperties>({
  type: WAF_POLICY,
  maxNameLength: 128,
  conventions: { polling: { create: 'asyncOperation', update: 'asyncOperation' } },
  defaults: {
    properties: {
      customRules: [],
      managedRules: { exclusions: [] },
      policySettings: {
        state: 'Disabled',
        mode: 'Detection',
        requestBodyCheck: true,
        requestBodyEnforcement: true,
        requestBodyInspectLimitInKB: 128,
        maxRequestBodySizeInKb: 128,
        fileUploadEnforcement: true,
        fileUploadLimitInMb: 100,
      },
    },
  },
  constraints: [{ inUse: ({ source }): boolean => isWithin(source.type, APPLICATION_GATEWAY) }],
  shape({ resource: { properties } }: Write<PolicyProperties>): void {
    fillEachItem(properties, ITEM_DEFAULTS)
    const groups = properties.managedRules?.managedRuleSets?.flatMap((set) => set.ruleGroupOverrides ?? []) ?? []
    for (const rule of groups.flatMap((group) => group.rules ?? [])) {
      if (rule.sensitivity) rule.sensitivity = String(rule.sensitivity).replace(/^./, (first) => first.toUpperCase())
    }
  },
  check({ cloud, resource: { id, properties } }: Write<PolicyProperties>): void {
    for (const field of ['name', 'priority'] as const) {
      const repeat = findRepeat(properties.customRules ?? [], (rule) => rule[field] || undefined)
      if (!repeat) continue
      cloud.refuse(rules['waf-custom-rule-repeated'], `Two custom rules of ${id} have the same ${field} ${repeat.key}.`)
    }
  },
  present: listsReferrers({
    applicationGateways: APPLICATION_GATEWAY,
    httpListeners: `${APPLICATION_GATEWAY}/httpListeners`,
    pathBasedRules: `${APPLICATION_GATEWAY}/urlPathMaps/pathRules`,
  }),
})

export const wafPolicies: Service = { rules: [rules], types: [policies] }
