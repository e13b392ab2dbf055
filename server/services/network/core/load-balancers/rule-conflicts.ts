// What a load balancer's rules may not share.

import type { Cloud } from '../../../../arm/cloud.ts'
import { same } from '../../../../arm/ids.ts'
import { azureDocs, providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { NETWORK } from '../../rules.ts'
import type { BalancerRule, FrontendProperties, RuleProperties } from './model.ts'

export const ruleConflictRules = defineRules(NETWORK, 'loadBalancers', {
  'lb-frontend-port-conflict': {
    summary: 'Two rules of a load balancer use the same frontend, protocol and port.',
    evidence: [providerDocs('lb_rule')],
  },
  'lb-backend-port-conflict': {
    summary: 'Two load balancing rules without floating IP use the same pool, protocol and backend port.',
    code: 'RulesUseSameBackendPortProtocolAndPool',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/94673'],
    wayOut: 'Turn on floating IP, or use another backend port.',
  },
  'lb-rule-must-disable-snat': {
    summary: 'A load balancing rule does outbound SNAT on a frontend that an outbound rule uses.',
    code: 'LoadBalancingRuleMustDisableSNATSinceSameFrontendIPConfigurationIsReferencedByOutboundRule',
    evidence: ['https://github.com/ansible-collections/azure/issues/743'],
    wayOut: 'Set disable_outbound_snat on the load balancing rule.',
  },
  'lb-rule-wrong-frontend': {
    summary: 'An outbound rule has a private frontend, or a high availability ports rule a public one.',
    evidence: [azureDocs('articles/load-balancer/load-balancer-ha-ports-overview')],
  },
})

function frontendPorts({ properties }: BalancerRule): [number, number] {
  const { frontendPort = 0, frontendPortRangeStart, frontendPortRangeEnd } = properties
  return [frontendPortRangeStart || frontendPort, frontendPortRangeEnd || frontendPort]
}

function checkFrontendPorts(cloud: Cloud, rules: readonly BalancerRule[]): void {
  const latest = new Map<string, BalancerRule>()
  for (const rule of rules.toSorted((first, second) => frontendPorts(first)[0] - frontendPorts(second)[0])) {
    const key = `${rule.properties.frontendIPConfiguration?.id} ${rule.properties.protocol}`.toLowerCase()
    const earlier = latest.get(key)
    if (earlier && frontendPorts(earlier)[1] >= frontendPorts(rule)[0]) {
      cloud.refuse(
        ruleConflictRules['lb-frontend-port-conflict'],
        `Rules ${earlier.id} and ${rule.id} use the same frontend IP configuration, protocol and frontend port.`,
      )
    }
    latest.set(key, rule)
  }
}

function checkBackendPorts(cloud: Cloud, rules: readonly BalancerRule[]): void {
  const users = new Map<string, string>()
  for (const { id, properties } of rules) {
    const { backendAddressPool: pool, protocol, backendPort, enableFloatingIP } = properties
    if (enableFloatingIP || !pool?.id) continue
    const key = `${pool.id} ${protocol} ${backendPort}`.toLowerCase()
    if (users.has(key)) {
      cloud.refuse(
        ruleConflictRules['lb-backend-port-conflict'],
        `Load balancing rules ${users.get(key)} and ${id} with floating IP disabled use the same protocol ${protocol} and backend port ${backendPort}, and must not be used with the same backend address pool ${pool.id}.`,
      )
    }
    users.set(key, id)
  }
}

export function checkRules(cloud: Cloud, balancerId: string): void {
  const rulesOf = (kind: string): BalancerRule[] => cloud.children<RuleProperties>(balancerId, kind)
  const isPrivate = (id: string | undefined): boolean =>
    cloud.get<FrontendProperties>(id)?.properties.subnet?.id !== undefined
  const balancing = rulesOf('loadBalancingRules')
  checkFrontendPorts(cloud, [...balancing, ...rulesOf('inboundNatRules'), ...rulesOf('inboundNatPools')])
  checkBackendPorts(cloud, balancing)
  const outbound = new Set(
    rulesOf('outboundRules')
      .flatMap(({ properties }) => properties.frontendIPConfigurations ?? [])
      .map(({ id }) => id?.toLowerCase()),
  )
  for (const id of [...outbound].filter(isPrivate)) {
    cloud.refuse(ruleConflictRules['lb-rule-wrong-frontend'], `An outbound rule cannot use the private frontend ${id}.`)
  }
  for (const { id, properties } of balancing) {
    const frontendId = properties.frontendIPConfiguration?.id
    if (outbound.has(frontendId?.toLowerCase()) && !properties.disableOutboundSnat) {
      cloud.refuse(
        ruleConflictRules['lb-rule-must-disable-snat'],
        `Load balancing rule ${id} must disable snat since same frontend IP configuration ${frontendId} is referenced by an outbound rule.`,
      )
    }
    if (same(properties.protocol, 'All') && !isPrivate(frontendId)) {
      cloud.refuse(
        ruleConflictRules['lb-rule-wrong-frontend'],
        `Load balancing rule ${id} has high availability ports, which need a private frontend.`,
      )
    }
  }
}
