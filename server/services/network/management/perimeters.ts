// Network security perimeters, with their profiles, access rules and associations.

import type { Removal, Resource, Service, Write } from '../../../arm/door.ts'
import { defineRules, defineType, providerDocs } from '../../../arm/door.ts'
import { checkPrefixes } from '../core/prefixes.ts'
import { type Link, parentIdOf } from '../links.ts'
import { networkType } from '../network-type.ts'
import { NETWORK } from '../rules.ts'
import { AS_SPECIFIED, IMMEDIATE } from './conventions.ts'

export const PERIMETER = 'Microsoft.Network/networkSecurityPerimeters'
const PROFILE = `${PERIMETER}/profiles`

export interface PerimeterProperties {
  perimeterGuid?: string
}

interface AccessRuleProperties {
  addressPrefixes: string[]
}

const rules = defineRules(NETWORK, 'networkSecurityPerimeters/profiles/accessRules', {
  'perimeter-rule-wrong-direction': {
    summary: 'An inbound access rule lists domain names, or an outbound one lists prefixes or subscriptions.',
    cases: [
      { forbids: { 'properties.direction': 'Outbound', 'properties.addressPrefixes': true } },
      { forbids: { 'properties.direction': 'Outbound', 'properties.subscriptions': true } },
      { forbids: { 'properties.direction': { not: 'Outbound' }, 'properties.fullyQualifiedDomainNames': true } },
    ],
    message: 'Access rule {id} has a property that {properties.direction} rules do not support.',
    evidence: [providerDocs('network_security_perimeter_access_rule')],
  },
  'perimeter-resource-already-associated': {
    summary: 'A resource is associated with a perimeter twice, or with two perimeters.',
    types: 'networkSecurityPerimeters/resourceAssociations',
    unique: ({ properties }: Resource<{ privateLinkResource?: Link }>): (string | undefined)[] => [
      properties.privateLinkResource?.id,
    ],
    message: '{properties.privateLinkResource.id} is already associated with a perimeter by {rival.id}.',
    evidence: [providerDocs('network_security_perimeter_association')],
  },
})

function countRuleChange({ cloud, resource }: Write<AccessRuleProperties> | Removal<AccessRuleProperties>): void {
  cloud.update<{ accessRulesVersion: string }>(parentIdOf(resource), ({ properties }) => {
    properties.accessRulesVersion = String(Number(properties.accessRulesVersion) + 1)
  })
}

export const perimeters: Service = {
  rules: [rules],
  types: [
    networkType<PerimeterProperties>({
      type: PERIMETER,
      conventions: IMMEDIATE,
      defaults: { tags: {} },
      shape({ cloud, resource }: Write<PerimeterProperties>): void {
        resource.properties.perimeterGuid ??= cloud.random.guid()
      },
    }),
    networkType({
      type: PROFILE,
      defaults: { properties: { accessRulesVersion: '0', diagnosticSettingsVersion: '0' } },
      constraints: [{ inUse: true }],
    }),
    defineType<AccessRuleProperties>({
      type: `${PROFILE}/accessRules`,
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
      check({ cloud, resource: { id, properties } }: Write<AccessRuleProperties>): void {
        checkPrefixes(cloud, id, properties.addressPrefixes)
      },
      effects: countRuleChange,
      afterRemove: countRuleChange,
    }),
    networkType({
      type: `${PERIMETER}/resourceAssociations`,
      conventions: AS_SPECIFIED,
      defaults: { properties: { accessMode: 'Learning', hasProvisioningIssues: 'no' } },
      constraints: [{ required: ['properties.privateLinkResource.id', 'properties.profile.id'] }],
    }),
    defineType({ type: `${PERIMETER}/loggingConfigurations` }),
  ],
}
