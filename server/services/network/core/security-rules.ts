import { defineRules, providerDocs, providerIssue, type Resource, type Service, type Write } from '../../../arm/door.ts'
import { parseAddressOrCidr } from '../cidr.ts'
import { parentIdOf } from '../links.ts'
import { networkType } from '../network-type.ts'
import { NETWORK } from '../rules.ts'
import { parsePortRange, SECURITY_GROUP, type SecurityRuleProperties, valuesOf } from '../traffic.ts'

type SecurityRule = Resource<SecurityRuleProperties>

const SIDES = ['source', 'destination'] as const
const TAG = /^(\*|[a-z][\w.-]*)$/i
const MISSING =
  'Required security rule parameters are missing for security rule with Id: {id}. Security rule must specify'

const invalidPriority = (value: string): string =>
  `Security rule has invalid Priority. Value provided: ${value} Allowed range 100-4096.`

const rules = defineRules(NETWORK, 'networkSecurityGroups/securityRules', {
  'nsg-duplicate-priority': {
    summary: 'Two rules of a group share a priority and a direction.',
    unique: (rule: SecurityRule): string[] => [
      `${parentIdOf(rule)}:${rule.properties.direction}:${rule.properties.priority}`,
    ],
    stage: 'after-check',
    code: 'SecurityRuleConflict',
    message:
      'Security rule {rival.name} conflicts with rule {name}. Rules cannot have the same Priority and Direction. To learn more, see aka.ms/nsgrules.',
    evidence: [providerIssue(11137)],
    wayOut: 'To swap two priorities, move one rule to a free priority in an earlier apply.',
  },
  'nsg-priority-out-of-range': {
    summary: "A rule's priority is not between 100 and 4096.",
    cases: [
      { field: 'properties.priority', range: [100, 4096], message: invalidPriority('{value}') },
      { required: 'properties.priority', message: invalidPriority('0') },
    ],
    evidence: [providerDocs('network_security_rule')],
  },
  'nsg-rule-incomplete': {
    summary: 'A rule lacks its addresses or its ports, for the source or the destination.',
    cases: SIDES.flatMap((side) => [
      {
        when: { [`properties.${side}AddressPrefixes`]: false, [`properties.${side}ApplicationSecurityGroups`]: false },
        required: `properties.${side}AddressPrefix`,
        message: `${MISSING} ${side}AddressPrefixes, ${side}AddressPrefix, or ${side}ApplicationSecurityGroups.`,
      },
      {
        when: { [`properties.${side}PortRanges`]: false },
        required: `properties.${side}PortRange`,
        message: `${MISSING} either ${side}PortRange or ${side}PortRanges.`,
      },
    ]),
    code: 'SecurityRuleParametersMissing',
    evidence: ['https://github.com/Azure/sap-hana/issues/135'],
  },
  'nsg-invalid-address-prefix': {
    summary: 'An address prefix is no address, service tag or CIDR block, or has bits set beyond its length.',
    forbids: (write): unknown => tagsIn(write).find(({ value }) => !TAG.test(value)),
    code: 'SecurityRuleInvalidAddressPrefix',
    message: 'Security rule {id} has invalid Address prefix. Value provided: {found.value}',
    evidence: [providerIssue(16761), 'https://github.com/Azure/azure-powershell/issues/4557'],
  },
  'nsg-tag-in-prefix-list': {
    summary: 'A service tag or * is put in the plural list of address prefixes.',
    forbids: (write): unknown => tagsIn(write).find(({ value, isListed }) => isListed && TAG.test(value)),
    code: 'SecurityRuleParameterContainsUnsupportedValue',
    message:
      "Security rule parameter {found.side}AddressPrefix for rule with Id {id} cannot specify existing VIRTUALNETWORK, INTERNET, AZURELOADBALANCER, '*' or system tags. Unsupported value used: {found.value}.",
    evidence: [providerIssue(5617)],
    wayOut: 'Use the singular field, with one rule for each tag.',
  },
  'nsg-invalid-port-range': {
    summary: 'A port range is not *, a port, or two ports with a dash between them.',
    forbids: findInvalidPorts,
    code: 'SecurityRuleInvalidPortRange',
    message:
      "Security rule has invalid Port range. Value provided: {found.range}. Value should be an integer OR integer range with '-' delimiter. Valid range 0-65535.",
    evidence: ['https://github.com/Azure/azure-cli/issues/23499'],
    wayOut: 'Put several ports in the plural field, not in one string with commas.',
  },
})

/** The address prefixes of both sides that are no address or CIDR block, and so must be service tags or `*`. */
function tagsIn({ resource }: Write<SecurityRuleProperties>): { side: string; value: string; isListed: boolean }[] {
  return SIDES.flatMap((side) => {
    const list = resource.properties[`${side}AddressPrefixes`] ?? []
    return valuesOf(resource.properties[`${side}AddressPrefix`], list)
      .filter((value) => !parseAddressOrCidr(value)?.isAligned)
      .map((value) => ({ side, value, isListed: list.includes(value) }))
  })
}

function findInvalidPorts({ resource: { properties } }: Write<SecurityRuleProperties>): object | undefined {
  const ranges = SIDES.flatMap((side) => valuesOf(properties[`${side}PortRange`], properties[`${side}PortRanges`]))
  const range = ranges.find((text) => !parsePortRange(text))
  return range === undefined ? undefined : { range }
}

export const securityRules: Service = {
  rules: [rules],
  types: [
    networkType<SecurityRuleProperties>({
      type: `${SECURITY_GROUP}/securityRules`,
      defaults: {
        properties: {
          sourcePortRanges: [],
          destinationPortRanges: [],
          sourceAddressPrefixes: [],
          destinationAddressPrefixes: [],
        },
      },
      tidiesReferences: true,
      constraints: [
        // Before a gateway's subnet judges the traffic by a rule that lacks these.
        { required: ['properties.access', 'properties.direction', 'properties.protocol'], stage: 'before-check' },
        { sameRegion: SIDES.map((side) => `properties.${side}ApplicationSecurityGroups.id`) },
        { maxPerParent: 2000 },
      ],
    }),
  ],
}
