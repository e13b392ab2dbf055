// Network security perimeters, with their profiles, access rules and associations.

import { same } from '../../../arm/ids.ts'
import { providerDocs } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { defineType, type Removal, type Service, type Write } from '../../../arm/service.ts'
import { checkPrefixes } from '../core/prefixes.ts'
import { exclusive } from '../exclusive.ts'
import { generalRules } from '../general-rules.ts'
import { type Link, parentIdOf } from '../links.ts'
import { NETWORK } from '../rules.ts'
import { AS_SPECIFIED, IMMEDIATE } from './conventions.ts'

export const PERIMETER = 'Microsoft.Network/networkSecurityPerimeters'
const PROFILE = `${PERIMETER}/profiles`
const ACCESS_RULE = `${PROFILE}/accessRules`
const ASSOCIATION = `${PERIMETER}/resourceAssociations`

export interface PerimeterProperties {
  perimeterGuid?: string
}

interface AccessRuleProperties {
  direction: string
  addressPrefixes: string[]
  subscriptions: object[]
  fullyQualifiedDomainNames: string[]
}

const rules = defineRules(NETWORK, 'networkSecurityPerimeters/profiles/accessRules', {
  'perimeter-rule-wrong-direction': {
    summary: 'An inbound access rule lists domain names, or an outbound one lists prefixes or subscriptions.',
    evidence: [providerDocs('network_security_perimeter_access_rule')],
  },
  'perimeter-resource-already-associated': {
    summary: 'A resource is associated with a perimeter twice, or with two perimeters.',
    types: 'networkSecurityPerimeters/resourceAssociations',
    evidence: [providerDocs('network_security_perimeter_association')],
  },
})

function checkAccessRule({ cloud, resource: { id, properties } }: Write<AccessRuleProperties>): void {
  const { direction, addressPrefixes, subscriptions, fullyQualifiedDomainNames } = properties
  const misplaced = same(direction, 'Outbound') ? [...addressPrefixes, ...subscriptions] : fullyQualifiedDomainNames
  if (misplaced.length > 0) {
    cloud.refuse(
      rules['perimeter-rule-wrong-direction'],
      `Access rule ${id} has a property that ${direction} rules do not support.`,
    )
  }
  checkPrefixes(cloud, id, addressPrefixes)
}

function countRuleChange({ cloud, resource }: Write<AccessRuleProperties> | Removal<AccessRuleProperties>): void {
  cloud.update<{ accessRulesVersion: string }>(parentIdOf(resource), ({ properties }) => {
    properties.accessRulesVersion = String(Number(properties.accessRulesVersion) + 1)
  })
}

export const perimeters: Service = {
  rules: [rules],
  types: [
    defineType<PerimeterProperties>({
      type: PERIMETER,
      conventions: IMMEDIATE,
      defaults: { tags: {} },
      shape({ cloud, resource }: Write<PerimeterProperties>): void {
        resource.properties.perimeterGuid ??= cloud.random.guid()
      },
    }),
    generalRules({ type: PERIMETER }),
    defineType({
      type: PROFILE,
      defaults: { properties: { accessRulesVersion: '0', diagnosticSettingsVersion: '0' } },
    }),
    generalRules({ type: PROFILE, inUse: {} }),
    defineType<AccessRuleProperties>({
      type: ACCESS_RULE,
      defaults: {
        properties: {
          direction: 'Inbound',
          addressPrefixes: [],
          fullyQualifiedDomainNames: [],
          subscriptions: [],
          networkSecurityPerimeters: [],
          emailAddresses: [],
          phoneNumbers: [],
        },
      },
      check: checkAccessRule,
      effects: countRuleChange,
      afterRemove: countRuleChange,
    }),
    defineType({
      type: ASSOCIATION,
      conventions: AS_SPECIFIED,
      defaults: { properties: { accessMode: 'Learning', hasProvisioningIssues: 'no' } },
    }),
    generalRules({ type: ASSOCIATION, required: ['properties.privateLinkResource.id', 'properties.profile.id'] }),
    exclusive<{ privateLinkResource?: Link }>({
      type: ASSOCIATION,
      rule: rules['perimeter-resource-already-associated'],
      claims: ({ properties }) => [properties.privateLinkResource?.id],
      message: ({ properties }, rival) =>
        `${properties.privateLinkResource?.id} is already associated with a perimeter by ${rival.id}.`,
    }),
    defineType({ type: `${PERIMETER}/loggingConfigurations` }),
  ],
}
