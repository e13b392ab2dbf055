import type { Cloud, Resource } from '../../../arm/door.ts'
import { type JsonObject, valueAt } from '../../../common/json.ts'
import { recordSetKey, zoneKey } from './public-zones.ts'
import { recordsOf } from './record-sets.ts'
import { MAX_NAME_LENGTH } from './rules.ts'
import { PUBLIC_ZONE } from './zone-kinds.ts'

export interface DnsAnswer {
  /** Undefined when the zone has no such record set. */
  readonly recordSet: Resource | undefined
  /** Addresses, whole TXT values, or a CNAME's target in lower case and without its final dot. */
  readonly values: string[]
  /** The ID of the resource that an alias record set points at. */
  readonly aliasTarget: string | undefined
}

function textOf({ value, cname, ipv4Address, ipv6Address }: JsonObject): string {
  if (Array.isArray(value)) return value.join('')
  return String(cname ?? ipv4Address ?? ipv6Address ?? '')
    .toLowerCase()
    .replace(/\.$/, '')
}

function toAnswer(sets: Resource[]): DnsAnswer {
  const aliasTarget = sets.map((set) => valueAt(set, 'properties.targetResource.id')).find(Boolean)
  // Zones in different groups may have the same name, and nothing says which of them the registrar points at.
  const values = sets.flatMap((set) => recordsOf(PUBLIC_ZONE, set).map(textOf))
  return { recordSet: sets[0], values, aliasTarget: aliasTarget ? String(aliasTarget) : undefined }
}

/**
 * What public DNS says of a host name, wildcards included. Undefined when the emulator cannot know, because it holds
 * no zone for the name or the name is delegated elsewhere; the caller then assumes the record.
 * @example findRecordSet(cloud, 'asuid.www.example.com', 'TXT')?.values
 */
export function findRecordSet(
  cloud: Cloud,
  hostName: string,
  recordType: 'A' | 'AAAA' | 'CNAME' | 'TXT',
): DnsAnswer | undefined {
  // No stored name is longer, so the rest of an over-long one need not be searched.
  const ending = hostName.replace(/\.$/, '').slice(-(MAX_NAME_LENGTH + 1))
  const labels = ending.split('.')
  let sets = cloud.lookup(recordSetKey(recordType, labels.join('.')))
  for (let start = 0; start < labels.length; start++) {
    const name = labels.slice(start).join('.')
    if (start > 0 && sets.length === 0) sets = cloud.lookup(recordSetKey(recordType, `*.${name}`))
    if (cloud.lookup(zoneKey(name)).length > 0) return toAnswer(sets)
    if (cloud.lookup(recordSetKey('NS', name)).length > 0) return undefined
  }
  return undefined
}
