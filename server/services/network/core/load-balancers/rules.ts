import type { Cloud } from '../../../../arm/cloud.ts'
import { same } from '../../../../arm/ids.ts'
import { providerDocs } from '../../../../arm/rules/evidence.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type RegisteredBehaviour, type Write } from '../../../../arm/service.ts'
import { backReferences } from '../../../shared/relations.ts'
import { generalRules } from '../../general-rules.ts'
import { NETWORK } from '../../rules.ts'
import { INTERFACE_CONFIGURATION } from '../interface-rules.ts'
import { BALANCER, type BalancerRule, listRulesUsing, type RuleProperties } from './model.ts'
import { releaseInterfaces } from './pools.ts'
import { checkRules } from './rule-conflicts.ts'

interface ProbeProperties {
  protocol?: string
  requestPath?: string
}

export const loadBalancerRules = defineRules(NETWORK, 'loadBalancers', {
  'lb-probe-request-path': {
    summary: 'An HTTP or HTTPS probe has no request path, or a TCP probe has one.',
    evidence: [providerDocs('lb_probe')],
  },
})

const INBOUND_DEFAULTS = {
  protocol: 'Tcp',
  idleTimeoutInMinutes: 4,
  enableFloatingIP: false,
  enableTcpReset: false,
  enableDestinationServiceEndpoint: false,
  allowBackendPortConflict: false,
}

/** A rule shows its pool in both the singular and the plural field. */
function shapePools({ resource: { properties } }: Write<RuleProperties>): void {
  const pools = properties.backendAddressPools ?? []
  if (pools.length > 1) return
  const pool = properties.backendAddressPool?.id ? properties.backendAddressPool : pools[0]
  properties.backendAddressPool = pool
  if (pool) properties.backendAddressPools = [pool]
}

export const ruleTypes: RegisteredBehaviour[] = [
  defineType<RuleProperties>({
    type: `${BALANCER}/loadBalancingRules`,
    defaults: { properties: { ...INBOUND_DEFAULTS, loadDistribution: 'Default', disableOutboundSnat: false } },
    shape: shapePools,
  }),
  defineType<RuleProperties>({
    type: `${BALANCER}/inboundNatRules`,
    defaults: { properties: { ...INBOUND_DEFAULTS, frontendPort: 0 } },
    shape({ resource }: Write<RuleProperties>): void {
      delete resource.properties.backendIPConfiguration
    },
    check({ cloud, id, isInline }: Write<RuleProperties>): void {
      if (!isInline && id.parent) checkRules(cloud, id.parent.key)
    },
    afterRemove: releaseInterfaces,
    present({ id, properties }: BalancerRule, cloud: Cloud): void {
      properties.backendIPConfiguration = backReferences(cloud, id, INTERFACE_CONFIGURATION)?.[0]
    },
  }),
  defineType({ type: `${BALANCER}/inboundNatPools`, defaults: { properties: INBOUND_DEFAULTS } }),
  ...['loadBalancingRules', 'inboundNatRules', 'inboundNatPools'].map((kind) =>
    generalRules({
      type: `${BALANCER}/${kind}`,
      required: ['properties.frontendIPConfiguration.id'],
      tidiesReferences: true,
    }),
  ),
  defineType({
    type: `${BALANCER}/outboundRules`,
    defaults: { properties: { allocatedOutboundPorts: 1024, idleTimeoutInMinutes: 4, enableTcpReset: false } },
  }),
  generalRules({
    type: `${BALANCER}/outboundRules`,
    required: ['properties.backendAddressPool.id'],
    tidiesReferences: true,
  }),
  defineType<ProbeProperties>({
    type: `${BALANCER}/probes`,
    defaults: { properties: { intervalInSeconds: 15, numberOfProbes: 1, probeThreshold: 1 } },
    shape({ resource: { properties } }: Write<ProbeProperties>): void {
      properties.protocol ||= 'Tcp'
    },
    check({ cloud, resource: { id, properties } }: Write<ProbeProperties>): void {
      if (same(properties.protocol, 'Tcp') === !properties.requestPath) return
      cloud.refuse(
        loadBalancerRules['lb-probe-request-path'],
        `Probe ${id} must have a request path if, and only if, its protocol is Http or Https.`,
      )
    },
    present: listRulesUsing,
  }),
]
