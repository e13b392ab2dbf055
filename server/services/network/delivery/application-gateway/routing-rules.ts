// Whether a gateway's ports, listeners, rules and paths fit together.

import { azureDocs, type Cloud, defineRules, providerIssue, same, type Write } from '../../../../arm/door.ts'
import { findRepeat } from '../../../../common/repeats.ts'
import { NETWORK } from '../../rules.ts'
import { type GatewayProperties, hostNamesOf, isV2, type Part, type PartProperties, partsOf } from './model.ts'

const INGRESS_CONTROLLER = 'https://github.com/Azure/application-gateway-kubernetes-ingress'

export const routingRules = defineRules(NETWORK, 'applicationGateways', {
  'appgw-rule-priority-missing': {
    summary:
      'A routing rule of a v2 gateway has no priority, from api-version 2021-08-01 on or while other rules have one.',
    code: 'ApplicationGatewayRequestRoutingRulePriorityCannotBeEmpty',
    evidence: ['https://github.com/aztfm/terraform-azurerm-application-gateway/issues/10', providerIssue(30452)],
    wayOut: 'Give every request_routing_rule a priority of its own.',
  },
  'appgw-rule-priority-repeated': {
    summary: 'Two routing rules have the same priority.',
    evidence: [`${INGRESS_CONTROLLER}/issues/1487`],
  },
  'appgw-duplicate-listener': {
    summary: 'Two listeners on one front end and port have the same host name, or both have none.',
    code: 'ApplicationGatewayHttpListenersUsingSameFrontendPort',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/63542', `${INGRESS_CONTROLLER}/pull/692`],
    wayOut: 'Give each listener its own host name or port.',
  },
  'appgw-listener-host-limit': {
    summary: 'A listener has more than five host names.',
    on: 'applicationGateways/httpListeners',
    forbids: ({ resource }: Write<PartProperties>): boolean => hostNamesOf(resource).length > 5,
    message: 'Listener {id} has more than 5 host names.',
    evidence: [azureDocs('includes/application-gateway-limits')],
    wayOut: 'Use a wildcard, or a second listener.',
  },
  'appgw-listener-in-two-rules': {
    summary: 'Two routing rules have the same listener.',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/74196'],
  },
  'appgw-incomplete-part': {
    summary:
      'A listener lacks its front end, port or certificate, or a rule lacks its listener or somewhere to send traffic.',
  },
  'appgw-path-repeated': {
    summary: 'A path appears twice in one path map.',
    code: 'ApplicationGatewayPathsWithinUrlPathMapMustBeUnique',
    evidence: [`${INGRESS_CONTROLLER}/issues/167`],
  },
  'appgw-probe-protocol': {
    summary: 'A probe has another protocol than the back-end settings that use it.',
    code: 'ApplicationGatewayProbeProtocolMustMatchBackendHttpSettinsProtocol',
    evidence: [`${INGRESS_CONTROLLER}/issues/1195`],
  },
})

function requireFields(cloud: Cloud, { id, properties }: Part, ...fields: (keyof PartProperties)[]): void {
  const missing = fields.find((field) => !properties[field])
  if (missing) cloud.refuse(routingRules['appgw-incomplete-part'], `The property ${missing} is required for ${id}.`)
}

function checkListeners(cloud: Cloud, gatewayId: string): void {
  const listeners = partsOf(cloud, gatewayId, 'httpListeners')
  for (const listener of listeners) {
    requireFields(cloud, listener, 'frontendIPConfiguration', 'frontendPort')
    if (same(listener.properties.protocol, 'Https')) requireFields(cloud, listener, 'sslCertificate')
  }
  const twins = findRepeat(listeners, (listener) => {
    const { frontendIPConfiguration, frontendPort } = listener.properties
    const hosts = hostNamesOf(listener)
    const port = cloud.get<{ port?: number }>(frontendPort?.id)?.properties.port ?? frontendPort?.id
    return (hosts.length > 0 ? hosts : ['']).map((host) => `${frontendIPConfiguration?.id} ${port} ${host}`)
  })
  if (!twins) return
  const rule = routingRules['appgw-duplicate-listener']
  cloud.refuse(
    rule,
    `Two Http Listeners of Application Gateway ${gatewayId} are using the same Frontend Port ${twins.second.properties.frontendPort?.id}.`,
    { details: [{ code: rule.code, message: `The listeners are ${twins.first.name} and ${twins.second.name}.` }] },
  )
}

function checkDestination(cloud: Cloud, rule: Part): void {
  const { ruleType, redirectConfiguration, loadDistributionPolicy } = rule.properties
  if (same(ruleType, 'PathBasedRouting')) requireFields(cloud, rule, 'urlPathMap')
  else if (loadDistributionPolicy) requireFields(cloud, rule, 'backendHttpSettings')
  else if (!redirectConfiguration) requireFields(cloud, rule, 'backendAddressPool', 'backendHttpSettings')
}

function checkRules({ cloud, resource }: Write<GatewayProperties>): void {
  const rules = partsOf(cloud, resource.id, 'requestRoutingRules')
  const unranked = rules.filter(({ properties }) => properties.priority === undefined)
  const needsPriority = cloud.apiVersion.isFrom('2021-08-01') || unranked.length < rules.length
  if (unranked[0] && needsPriority && isV2(resource)) {
    cloud.refuse(
      routingRules['appgw-rule-priority-missing'],
      `Priority for the request routing rule ${unranked[0].id} cannot be empty. All request routing rules should have a priority defined starting from api-version 2021-08-01.`,
    )
  }
  const tied = findRepeat(rules, ({ properties }) => properties.priority)
  if (tied) {
    cloud.refuse(
      routingRules['appgw-rule-priority-repeated'],
      `Priority must be unique across all the request routing rules. Rules ${tied.first.id} and ${tied.second.id} have the same priority ${tied.key}.`,
    )
  }
  for (const rule of rules) {
    requireFields(cloud, rule, 'httpListener')
    checkDestination(cloud, rule)
  }
  const sharing = findRepeat(rules, ({ properties }) => properties.httpListener?.id)
  if (sharing) {
    cloud.refuse(
      routingRules['appgw-listener-in-two-rules'],
      `Listener ${sharing.key} cannot be used by both ${sharing.first.id} and ${sharing.second.id}.`,
    )
  }
}

function checkPathMap(cloud: Cloud, map: Part): void {
  const rules = partsOf(cloud, map.id, 'pathRules')
  for (const rule of rules) checkDestination(cloud, rule)
  const repeat = findRepeat(rules, ({ properties }) => properties.paths)
  if (!repeat) return
  cloud.refuse(
    routingRules['appgw-path-repeated'],
    `Paths specified in a UrlPathMap must be unique. Path ${repeat.key} is already specified in another PathRule in UrlPathMap ${map.id}.`,
  )
}

function checkProbe(cloud: Cloud, { id, properties: { probe: link, protocol } }: Part): void {
  const probe = cloud.get<PartProperties>(link?.id)
  if (!probe?.properties.protocol || !protocol || same(probe.properties.protocol, protocol)) return
  cloud.refuse(
    routingRules['appgw-probe-protocol'],
    `Probe ${probe.id} protocol (${probe.properties.protocol}) does not match Backend Http Setting ${id} protocol (${protocol}).`,
  )
}

export function checkRouting(write: Write<GatewayProperties>): void {
  const { cloud, resource } = write
  checkListeners(cloud, resource.id)
  checkRules(write)
  for (const map of partsOf(cloud, resource.id, 'urlPathMaps')) checkPathMap(cloud, map)
  for (const settings of partsOf(cloud, resource.id, 'backendHttpSettingsCollection')) checkProbe(cloud, settings)
}
