import type { Cloud } from '../../../arm/cloud.ts'
import { providerDocs } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { defineType, type Resource, type Service, type Write } from '../../../arm/service.ts'
import { parseAddressOrCidr } from '../cidr.ts'
import { exclusive } from '../exclusive.ts'
import { generalRules } from '../general-rules.ts'
import { parentIdOf } from '../links.ts'
import { NETWORK } from '../rules.ts'
import { parsePortRange, SECURITY_GROUP, type SecurityRuleProperties, valuesOf } from '../traffic.ts'

type SecurityRule = Resource<SecurityRuleProperties>
type Side = 'source' | 'destination'

const TYPE = `${SECURITY_GROUP}/securityRules`
const RULES = 'networkSecurityGroups/securityRules'

const rules = defineRules(NETWORK, RULES, {
  'nsg-duplicate-priority': {
    summary: 'Two rules of a group share a priority and a direction.',
    code: 'SecurityRuleConflict',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/11137'],
    wayOut: 'To swap two priorities, move one rule to a free priority in an earlier apply.',
  },
  'nsg-tag-in-prefix-list': {
    summary: 'A service tag or * is put in the plural list of address prefixes.',
    code: 'SecurityRuleParameterContainsUnsupportedValue',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/5617'],
    wayOut: 'Use the singular field, with one rule for each tag.',
  },
  'nsg-priority-out-of-range': {
    summary: "A rule's priority is not between 100 and 4096.",
    evidence: [providerDocs('network_security_rule')],
  },
  'nsg-invalid-port-range': {
    summary: 'A port range is not *, a port, or two ports with a dash between them.',
    code: 'SecurityRuleInvalidPortRange',
    evidence: ['https://github.com/Azure/azure-cli/issues/23499'],
    wayOut: 'Put several ports in the plural field, not in one string with commas.',
  },
  'nsg-invalid-address-prefix': {
    summary: 'An address prefix is no address, service tag or CIDR block, or has bits set beyond its length.',
    code: 'SecurityRuleInvalidAddressPrefix',
    evidence: [
      'https://github.com/hashicorp/terraform-provider-azurerm/issues/16761',
      'https://github.com/Azure/azure-powershell/issues/4557',
    ],
  },
  'nsg-rule-incomplete': {
    summary: 'A rule lacks its addresses or its ports, for the source or the destination.',
    code: 'SecurityRuleParametersMissing',
    evidence: ['https://github.com/Azure/sap-hana/issues/135'],
  },
})

function checkAddresses(cloud: Cloud, { id, properties }: SecurityRule, side: Side): void {
  const [prefix, list = []] = [properties[`${side}AddressPrefix`], properties[`${side}AddressPrefixes`]]
  if (!prefix && list.length === 0 && !properties[`${side}ApplicationSecurityGroups`]?.length) {
    cloud.refuse(
      rules['nsg-rule-incomplete'],
      `Required security rule parameters are missing for security rule with Id: ${id}. Security rule must specify ${side}AddressPrefixes, ${side}AddressPrefix, or ${side}ApplicationSecurityGroups.`,
    )
  }
  for (const value of valuesOf(prefix, list).filter((text) => !parseAddressOrCidr(text)?.isAligned)) {
    if (!/^(\*|[a-z][\w.-]*)$/i.test(value)) {
      cloud.refuse(
        rules['nsg-invalid-address-prefix'],
        `Security rule ${id} has invalid Address prefix. Value provided: ${value}`,
      )
    } else if (list.includes(value)) {
      cloud.refuse(
        rules['nsg-tag-in-prefix-list'],
        `Security rule parameter ${side}AddressPrefix for rule with Id ${id} cannot specify existing VIRTUALNETWORK, INTERNET, AZURELOADBALANCER, '*' or system tags. Unsupported value used: ${value}.`,
      )
    }
  }
}

function checkPorts(cloud: Cloud, { id, properties }: SecurityRule, side: Side): void {
  const ranges = valuesOf(properties[`${side}PortRange`], properties[`${side}PortRanges`])
  if (ranges.length === 0) {
    cloud.refuse(
      rules['nsg-rule-incomplete'],
      `Required security rule parameters are missing for security rule with Id: ${id}. Security rule must specify either ${side}PortRange or ${side}PortRanges.`,
    )
  }
  for (const range of ranges.filter((text) => !parsePortRange(text))) {
    cloud.refuse(
      rules['nsg-invalid-port-range'],
      `Security rule has invalid Port range. Value provided: ${range}. Value should be an integer OR integer range with '-' delimiter. Valid range 0-65535.`,
    )
  }
}

function checkRule({ cloud, resource }: Write<SecurityRuleProperties>): void {
  const { priority = 0 } = resource.properties
  if (priority < 100 || priority > 4096) {
    cloud.refuse(
      rules['nsg-priority-out-of-range'],
      `Security rule has invalid Priority. Value provided: ${priority} Allowed range 100-4096.`,
    )
  }
  for (const side of ['source', 'destination'] as const) {
    checkAddresses(cloud, resource, side)
    checkPorts(cloud, resource, side)
  }
}

export const securityRules: Service = {
  rules: [rules],
  types: [
    defineType<SecurityRuleProperties>({
      type: TYPE,
      defaults: {
        properties: {
          sourcePortRanges: [],
          destinationPortRanges: [],
          sourceAddressPrefixes: [],
          destinationAddressPrefixes: [],
        },
      },
      check: checkRule,
    }),
    exclusive<SecurityRuleProperties>({
      type: TYPE,
      rule: rules['nsg-duplicate-priority'],
      claims: (rule) => [`${parentIdOf(rule)}:${rule.properties.direction}:${rule.properties.priority}`],
      message: ({ name }, rival) =>
        `Security rule ${rival.name} conflicts with rule ${name}. Rules cannot have the same Priority and Direction. To learn more, see aka.ms/nsgrules.`,
    }),
    generalRules({
      type: TYPE,
      required: ['properties.access', 'properties.direction', 'properties.protocol'],
      sameRegion: [
        'properties.sourceApplicationSecurityGroups.id',
        'properties.destinationApplicationSecurityGroups.id',
      ],
      maxPerParent: 2000,
      tidiesReferences: true,
    }),
  ],
}
