// Network security perimeters, with their profiles, access rules, associations and links.

import type { Cloud, Removal, Resource, Service, Write } from '../../../arm/door.ts'
import { defineRules, defineType, providerDocs } from '../../../arm/door.ts'
import { textAt } from '../../../common/json.ts'
import { checkPrefixes } from '../core/prefixes.ts'
import { parentIdOf } from '../links.ts'
import { networkType } from '../network-type.ts'
import { NETWORK } from '../rules.ts'
import { AS_SPECIFIED, IMMEDIATE } from './conventions.ts'

const PERIMETER = 'Microsoft.Network/networkSecurityPerimeters'
const PROFILE = `${PERIMETER}/profiles`

interface PerimeterProperties {
  perimeterGuid?: string
}

interface AccessRuleProperties {
  addressPrefixes: string[]
}

interface LinkProperties {
  autoApprovedRemotePerimeterResourceId?: string
  localInboundProfiles?: string[]
  remoteInboundProfiles?: string[]
  status?: string
}

const ALL_PROFILES = {
  localInboundProfiles: ['*'],
  localOutboundProfiles: ['*'],
  remoteInboundProfiles: ['*'],
  remoteOutboundProfiles: ['*'],
}
const APPROVED = { properties: { ...ALL_PROFILES, status: 'Approved', description: 'Auto Approved.' } }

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
    unique: (association: Resource): string[] => [textAt(association, 'properties.privateLinkResource.id')],
    message: '{properties.privateLinkResource.id} is already associated with a perimeter by {rival.id}.',
    evidence: [providerDocs('network_security_perimeter_association')],
  },
})

function countRuleChange({ cloud, resource }: Write<AccessRuleProperties> | Removal<AccessRuleProperties>): void {
  cloud.update<{ accessRulesVersion: string }>(parentIdOf(resource), ({ properties }) => {
    properties.accessRulesVersion = String(Number(properties.accessRulesVersion) + 1)
  })
}

function remoteFacts(
  cloud: Cloud,
  perimeterId: string | undefined,
): { remotePerimeterGuid: string | undefined; remotePerimeterLocation: string | undefined } {
  const perimeter = cloud.get<PerimeterProperties>(perimeterId)
  return { remotePerimeterGuid: perimeter?.properties.perimeterGuid, remotePerimeterLocation: perimeter?.location }
}

function referenceIdOf(cloud: Cloud, link: Resource<LinkProperties>): string {
  const guid = remoteFacts(cloud, parentIdOf(link)).remotePerimeterGuid
  return `${link.properties.autoApprovedRemotePerimeterResourceId}/linkReferences/Ref-from-${link.name}-${guid}`
}

/** A link between two perimeters shows in the far one as a link reference, which outlives it. */
function showInRemote({ cloud, resource }: Write<LinkProperties>): void {
  const link = resource.properties
  if (!remoteFacts(cloud, link.autoApprovedRemotePerimeterResourceId).remotePerimeterGuid) return
  const properties = {
    remotePerimeterResourceId: parentIdOf(resource),
    ...remoteFacts(cloud, parentIdOf(resource)),
    localInboundProfiles: link.remoteInboundProfiles,
    remoteInboundProfiles: link.localInboundProfiles,
  }
  cloud.put(referenceIdOf(cloud, resource), { properties })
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
    networkType<LinkProperties>({
      type: `${PERIMETER}/links`,
      defaults: APPROVED,
      constraints: [{ required: 'properties.autoApprovedRemotePerimeterResourceId' }],
      shape({ cloud, resource: { properties } }: Write<LinkProperties>): void {
        Object.assign(properties, remoteFacts(cloud, properties.autoApprovedRemotePerimeterResourceId))
      },
      effects: showInRemote,
      beforeRemove({ cloud, resource }: Removal<LinkProperties>): void {
        cloud.update<LinkProperties>(referenceIdOf(cloud, resource), ({ properties }) => {
          properties.status = 'Disconnected'
        })
      },
    }),
    defineType({ type: `${PERIMETER}/linkReferences`, defaults: APPROVED }),
  ],
}
