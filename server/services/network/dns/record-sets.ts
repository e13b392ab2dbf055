// What public and private zones share: record sets, which differ only in the spelling of their fields.

import type { Call, Cloud, Removal, Resource, TypeBehaviour, Write } from '../../../arm/door.ts'
import { idOf, lastSegment, listAnswer } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { isObject, type JsonObject, valueAt } from '../../../common/json.ts'
import { preconditionFailed } from './conventions.ts'
import { checkRecords, dnsRules } from './rules.ts'
import type { ZoneKind } from './zone-kinds.ts'

/** The records of a set, also for the types that have one record and no array. */
export function recordsOf({ fields }: ZoneKind, { type, properties }: Resource): JsonObject[] {
  return [properties[fields[lastSegment(type)] ?? '']].flat().filter(isObject)
}

export function countRecordSets(cloud: Cloud, kind: ZoneKind, zoneId: string): number {
  const count = (recordType: string): number => cloud.countHeld(zoneId, `${kind.type}/${recordType}`)
  return Object.keys(kind.fields).reduce((sum, recordType) => sum + count(recordType), 0)
}

/** Lists the record sets of every type, by name. */
export function listRecordSets(kind: ZoneKind, { cloud, request, id }: Call<unknown>): Answer {
  const suffix = request.parameter('$recordsetnamesuffix')?.toLowerCase()
  const sets = Object.keys(kind.fields)
    .flatMap((recordType) => cloud.children(id.key, recordType))
    .filter(({ name }) => !suffix || `.${name.toLowerCase()}`.endsWith(`.${suffix}`))
    .map((set) => ({ set, order: `${set.name.toLowerCase()} ${set.type}` }))
    .sort((first, second) => (first.order < second.order ? -1 : 1))
  return listAnswer(request, sets, ({ set }) => cloud.view(set.id) ?? set, cloud.type(kind.type).conventions)
}

export function recordSetBehaviour(kind: ZoneKind, recordType: string): TypeBehaviour {
  const field = kind.fields[recordType] as string
  const hasOneRecord = recordType === 'CNAME' || recordType === 'SOA'
  return {
    type: `${kind.type}/${recordType}`,
    conventions: {
      hidesMissingGroup: true,
      assumesScope: true,
      statuses: { create: 201, update: 200, patch: 200, remove: 200 },
      polling: { create: 'none', update: 'none', patch: 'none', remove: 'none' },
      preconditionFailed: preconditionFailed('Record set'),
    },
    shape({ id, resource, previous, sent }: Write): void {
      const { properties } = resource
      const zoneName = idOf(resource.id).parent?.name
      properties.fqdn = id.name === '@' ? `${zoneName}.` : `${id.name}.${zoneName}.`
      delete resource.location
      delete resource.tags
      for (const other of Object.values(kind.fields)) if (other !== field) delete properties[other]
      // Like tags, metadata is replaced as a whole, also by a PATCH.
      const metadata = valueAt(sent, 'properties.metadata')
      if (isObject(metadata) && isObject(properties.metadata)) {
        for (const key in properties.metadata) if (!Object.hasOwn(metadata, key)) delete properties.metadata[key]
      }
      if (isObject(properties.metadata) && Object.keys(properties.metadata).length === 0) delete properties.metadata
      if (!hasOneRecord) properties[field] ??= []
      const [before] = previous ? recordsOf(kind, previous) : []
      if (recordType === 'SOA' && before) {
        properties[field] = { ...before, ...recordsOf(kind, resource)[0], host: before.host }
      }
    },
    check: ({ cloud, resource }: Write): void => checkRecords(cloud, recordType, recordsOf(kind, resource)),
    beforeRemove({ cloud, id, cause }: Removal): void {
      if (cause === 'request' && id.name === '@' && (recordType === 'SOA' || recordType === 'NS')) {
        cloud.refuse(
          dnsRules['dns-zone-owned-record'],
          `RecordSets of type '${recordType}' with name '@' cannot be deleted.`,
        )
      }
    },
  }
}

/** The timers of a new zone's SOA record. */
export const SOA_TIMERS = { expireTime: 2_419_200, refreshTime: 3600, retryTime: 300, serialNumber: 1 }
