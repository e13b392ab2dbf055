import type { Call, Cloud, Removal, Resource, Service, Write } from '../../../arm/door.ts'
import { defineType } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { nestedResourceRules, refuseWhileNested } from '../nested-resources.ts'
import { DNS_CONVENTIONS, preconditionFailed } from './conventions.ts'
import { countLinks, MAX_LINKS, MAX_REGISTERING_LINKS, privateLinkRules, virtualNetworkLinks } from './private-links.ts'
import { countRecordSets, listRecordSets, recordSetBehaviour, SOA_TIMERS } from './record-sets.ts'
import { PRIVATE_ZONE } from './zone-kinds.ts'

const zones = defineType({
  type: PRIVATE_ZONE.type,
  conventions: {
    ...DNS_CONVENTIONS,
    statuses: { create: 202, update: 202, patch: 202 },
    preconditionFailed: preconditionFailed('Zone', { async: true }),
  },
  regions: ['global'],
  defaults: {
    properties: {
      maxNumberOfRecordSets: 25_000,
      maxNumberOfVirtualNetworkLinks: MAX_LINKS,
      maxNumberOfVirtualNetworkLinksWithRegistration: MAX_REGISTERING_LINKS,
    },
  },
  shape({ cloud, resource: { properties } }: Write): void {
    properties.internalId ??= Buffer.from(`ImmutableZoneIdentity;${cloud.random.guid()};0`).toString('base64')
  },
  effects({ cloud, id, previous }: Write): void {
    if (previous) return
    const soaRecord = {
      ...SOA_TIMERS,
      email: 'azureprivatedns-host.microsoft.com',
      host: 'azureprivatedns.net',
      minimumTtl: 10,
    }
    cloud.put(`${id.id}/SOA/@`, { properties: { ttl: 3600, soaRecord } })
  },
  beforeRemove: (removal: Removal): void => refuseWhileNested(removal, 'virtualNetworkLinks'),
  present({ id, properties }: Resource, cloud: Cloud): void {
    const { all, registering } = countLinks(cloud, id)
    properties.numberOfRecordSets = countRecordSets(cloud, PRIVATE_ZONE, id)
    properties.numberOfVirtualNetworkLinks = all
    properties.numberOfVirtualNetworkLinksWithRegistration = registering
  },
  endpoints: { 'GET ALL': (call: Call): Answer => listRecordSets(PRIVATE_ZONE, call) },
})

const recordSets = Object.keys(PRIVATE_ZONE.fields).map((recordType) =>
  defineType({
    ...recordSetBehaviour(PRIVATE_ZONE, recordType),
    defaults: { properties: { isAutoRegistered: false } },
  }),
)

export const privateZones: Service = {
  rules: [privateLinkRules, nestedResourceRules],
  types: [zones, virtualNetworkLinks, ...recordSets],
}
