// Whether a network security group lets traffic through.
import ipaddr from 'ipaddr.js'
import { type Cloud, type Resource, same } from '../../arm/door.ts'
import { lazyData } from '../../package-files.ts'
import { contains, formatAddress, parseAddressOrCidr } from './cidr.ts'
import type { Link } from './links.ts'

export const SECURITY_GROUP = 'Microsoft.Network/networkSecurityGroups'

export interface SecurityRuleProperties {
  description?: string
  access?: string
  direction?: string
  priority?: number
  protocol?: string
  sourceAddressPrefix?: string
  sourceAddressPrefixes?: string[]
  sourceApplicationSecurityGroups?: Link[]
  sourcePortRange?: string
  sourcePortRanges?: string[]
  destinationAddressPrefix?: string
  destinationAddressPrefixes?: string[]
  destinationApplicationSecurityGroups?: Link[]
  destinationPortRange?: string
  destinationPortRanges?: string[]
}

export type SecurityRule = Pick<Resource<SecurityRuleProperties>, 'name' | 'properties'>
export type PortRange = readonly [from: number, to: number]

export interface Traffic {
  readonly direction: 'Inbound' | 'Outbound'
  /** `Tcp` unless given. */
  readonly protocol?: string
  /** A service tag, an address or a prefix. Left out, it matches whatever a rule names. */
  readonly source?: string | undefined
  readonly destination?: string | undefined
  /** A destination port, or a range that must be open as a whole. */
  readonly ports: number | PortRange
  /** For demands, such as Bastion's, that only a group's own rules can meet. */
  readonly ignoresDefaultRules?: boolean
}

export const defaultSecurityRules: () => SecurityRule[] = lazyData('network/default-security-rules.json')

/** Parses `*`, `80` or `80-90`. Undefined for anything else. */
export function parsePortRange(text: string): PortRange | undefined {
  if (text === '*') return [0, 65535]
  const [, from, to = from] = /^\s*(\d{1,5})\s*(?:-\s*(\d{1,5})\s*)?$/.exec(text) ?? []
  return Number(from) <= Number(to) && Number(to) <= 65535 ? [Number(from), Number(to)] : undefined
}

/** The values of a rule's field, from its singular and its plural form. */
export function valuesOf(one: string | undefined, many: readonly string[] = []): string[] {
  return one ? [one, ...many] : [...many]
}

/** The widest tag that holds a tag or an address. */
function enclosingTag(end: string): string {
  const range = parseAddressOrCidr(end)
  if (!range) return /^(VirtualNetwork|AzureLoadBalancer)$/i.test(end) ? end : 'Internet'
  const kind = ipaddr.parse(formatAddress(range.version, range.first)).range()
  return ['private', 'uniqueLocal', 'carrierGradeNat'].includes(kind) ? 'VirtualNetwork' : 'Internet'
}

function covers(prefix: string, end: string): boolean {
  const [outer, inner] = [parseAddressOrCidr(prefix), parseAddressOrCidr(end)]
  if (outer) return inner ? contains(outer, inner) : outer.length === 0
  return /^(\*|any)$/i.test(prefix) || [end, end.split('.')[0], enclosingTag(end)].some((tag) => same(tag, prefix))
}

function appliesTo({ properties: rule }: SecurityRule, traffic: Traffic): boolean {
  const matches = (side: 'source' | 'destination', end = traffic[side]): boolean =>
    end === undefined ||
    valuesOf(rule[`${side}AddressPrefix`], rule[`${side}AddressPrefixes`]).some((prefix) => covers(prefix, end))
  const isProtocol = rule.protocol === '*' || same(rule.protocol, traffic.protocol ?? 'Tcp')
  return same(rule.direction, traffic.direction) && isProtocol && matches('source') && matches('destination')
}

/** The rules that decide on the traffic, in order of priority. `isComplete` is false if some ports meet no rule. */
export function decidingRules(
  cloud: Cloud,
  groupId: string,
  traffic: Traffic,
): { rules: SecurityRule[]; isComplete: boolean } {
  const own: SecurityRule[] = cloud.children<SecurityRuleProperties>(groupId, 'securityRules')
  const candidates = [...own, ...(traffic.ignoresDefaultRules ? [] : defaultSecurityRules())]
    .filter((rule) => appliesTo(rule, traffic))
    .sort((first, second) => (first.properties.priority ?? 0) - (second.properties.priority ?? 0))
  let undecided: PortRange[] = [typeof traffic.ports === 'number' ? [traffic.ports, traffic.ports] : traffic.ports]
  const rules = new Set<SecurityRule>()
  for (const rule of candidates) {
    for (const text of valuesOf(rule.properties.destinationPortRange, rule.properties.destinationPortRanges)) {
      const [from, to] = parsePortRange(text) ?? [-1, -1]
      undecided = undecided.flatMap(([low, high]): PortRange[] => {
        if (to < low || high < from) return [[low, high]]
        rules.add(rule)
        const rest: PortRange[] = [
          [low, from - 1],
          [to + 1, high],
        ]
        return rest.filter(([start, end]) => start <= end)
      })
    }
  }
  return { rules: [...rules], isComplete: undecided.length === 0 }
}

/**
 * Whether a group allows all of the traffic. No group, or one that the emulator does not hold, allows everything.
 * @example admits(cloud, groupId, { direction: 'Inbound', source: 'GatewayManager', ports: [65200, 65535] })
 */
export function admits(cloud: Cloud, groupId: string | undefined, traffic: Traffic): boolean {
  if (groupId === undefined || !cloud.get(groupId)) return true
  const { rules, isComplete } = decidingRules(cloud, groupId, traffic)
  return isComplete && rules.every(({ properties }) => same(properties.access, 'Allow'))
}
