import { isIP } from 'node:net'
import { azureDocs } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { type Call, defineType, extendType, type Service, type Write } from '../../../arm/service.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { fillEachItem } from '../../../common/json.ts'
import { exclusive } from '../exclusive.ts'
import { generalRules } from '../general-rules.ts'
import { parentIdOf } from '../links.ts'
import { NETWORK } from '../rules.ts'
import { VIRTUAL_NETWORK } from '../subnets.ts'
import { type InNetwork, RESOLVER_CONVENTIONS, resolverPart } from './resolver-conventions.ts'

const RULESET = 'Microsoft.Network/dnsForwardingRulesets'
const RULE = `${RULESET}/forwardingRules`
const LINK = `${RULESET}/virtualNetworkLinks`

interface RuleProperties {
  domainName?: string
  targetDnsServers?: { ipAddress?: string }[]
}

const forwardingRulesetRules = defineRules(NETWORK, 'dnsForwardingRulesets/forwardingRules', {
  'dns-forwarding-rule-invalid': {
    summary:
      "A rule's domain lacks its final dot or is in another rule of the ruleset, or it has not one to six addresses.",
    evidence: [azureDocs('includes/dns-limits')],
    wayOut: 'End domain_name with a dot.',
  },
  'dns-forwarding-network-linked-twice': {
    summary: 'A virtual network gets a second link to a forwarding ruleset.',
    types: 'dnsForwardingRulesets/virtualNetworkLinks',
  },
})

const rules = defineType<RuleProperties>({
  type: RULE,
  conventions: { statuses: {} },
  defaults: { properties: { forwardingRuleState: 'Enabled' } },
  shape: ({ resource }: Write<RuleProperties>): void =>
    fillEachItem(resource.properties, { targetDnsServers: { port: 53 } }),
  check({ cloud, resource }: Write<RuleProperties>): void {
    const { domainName = '', targetDnsServers: servers = [] } = resource.properties
    if (!domainName.endsWith('.'))
      cloud.refuse(
        forwardingRulesetRules['dns-forwarding-rule-invalid'],
        `The domain name '${domainName}' must end with a dot.`,
      )
    if (servers.length === 0 || servers.length > 6 || servers.some(({ ipAddress = '' }) => !isIP(ipAddress))) {
      cloud.refuse(
        forwardingRulesetRules['dns-forwarding-rule-invalid'],
        'A forwarding rule must have one to six target DNS servers, each with an IP address.',
      )
    }
  },
})

function listDnsForwardingRulesets({ cloud, id }: Call): Answer {
  const value = cloud.referrers(id.id, LINK).map(({ source }) => ({
    id: parentIdOf(source),
    properties: { virtualNetworkLink: { id: source.id } },
  }))
  return ok({ value })
}

export const forwardingRulesets: Service = {
  rules: [forwardingRulesetRules],
  types: [
    defineType({ type: RULESET, conventions: RESOLVER_CONVENTIONS }),
    rules,
    exclusive<RuleProperties>({
      type: RULE,
      rule: forwardingRulesetRules['dns-forwarding-rule-invalid'],
      claims: (rule) => [`${parentIdOf(rule)}:${rule.properties.domainName}`],
      message: ({ properties }) => `The ruleset already has a rule for the domain name '${properties.domainName}'.`,
    }),
    defineType({ type: LINK }),
    exclusive<InNetwork>({
      type: LINK,
      rule: forwardingRulesetRules['dns-forwarding-network-linked-twice'],
      claims: ({ properties }) => [properties.virtualNetwork?.id],
      message: ({ properties }) =>
        `Virtual network ${properties.virtualNetwork?.id} is already linked to a DNS forwarding ruleset.`,
    }),
    ...[RULESET, RULE, LINK].map(resolverPart),
    generalRules({ type: RULESET, required: ['properties.dnsResolverOutboundEndpoints'] }),
    generalRules({ type: RULE, maxPerParent: 1000 }),
    generalRules({
      type: LINK,
      required: ['properties.virtualNetwork.id'],
      immutable: { 'properties.virtualNetwork.id': true },
      maxPerParent: 500,
    }),
    extendType({ type: VIRTUAL_NETWORK, endpoints: { 'POST listDnsForwardingRulesets': listDnsForwardingRulesets } }),
  ],
}
