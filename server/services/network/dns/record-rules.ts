import { isIPv4, isIPv6 } from 'node:net'
import type { Cloud } from '../../../arm/cloud.ts'
import { azureDocs } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import type { Write } from '../../../arm/service.ts'
import { type JsonObject, textAt } from '../../../common/json.ts'
import { NETWORK } from '../rules.ts'

const RECORD_SETS = ['dnsZones/*', 'privateDnsZones/*']
const ZONES_AND_RECORDS = azureDocs('articles/dns/dns-zones-records')

export const recordRules = defineRules(NETWORK, RECORD_SETS, {
  'dns-zone-name': {
    summary: 'A zone is named with a single label, or with something that is no domain name.',
    types: ['dnsZones', 'privateDnsZones'],
    basis: 'reported',
    evidence: ['https://github.com/crossplane-contrib/provider-upjet-azure/issues/88'],
  },
  'dns-record-name': {
    summary: 'The name of a record set is no relative domain name, or is a wildcard for NS.',
    evidence: [ZONES_AND_RECORDS],
    wayOut: 'Leave out the zone and any final dot. Use @ for the apex, and * only as the whole first label.',
  },
  'dns-record-value': {
    summary: 'A record holds something other than the address or domain name that its type needs.',
    basis: 'reported',
    evidence: ['https://github.com/kubernetes-sigs/external-dns/issues/4855'],
  },
  'dns-ttl-range': {
    summary: 'A TTL is negative, or above 2,147,483,647 seconds.',
    evidence: [ZONES_AND_RECORDS],
  },
  'dns-record-set-size': {
    summary: 'A record set holds more than 20 records (400 for TXT).',
    evidence: [ZONES_AND_RECORDS],
  },
  'dns-cname-at-apex': {
    summary: 'A CNAME record set is named @.',
    evidence: [ZONES_AND_RECORDS],
    wayOut: 'Use an A record set with a target resource (an alias).',
  },
  'dns-cname-conflict': {
    summary: 'A CNAME record set and a record set of another type have the same name.',
    status: 409,
    code: 'Conflict',
    evidence: [
      'https://github.com/kubernetes-sigs/external-dns/issues/5358',
      'https://github.com/MicrosoftDocs/azure-docs/issues/85496',
    ],
    wayOut: 'To change the type of a record, remove the old one in an earlier apply.',
  },
  'dns-zone-owned-record': {
    summary: 'The SOA or NS record set at the apex is deleted, or a second SOA record set is created.',
    evidence: [ZONES_AND_RECORDS],
  },
})

const LABEL = /^[\p{L}\p{N}_-]{1,63}$/u
export const MAX_NAME_LENGTH = 253
const DOMAIN_FIELDS = ['cname', 'exchange', 'nsdname', 'ptrdname', 'target']
const MAX_TTL = 2 ** 31 - 1

export function checkZoneName({ cloud, id: { name } }: Write<unknown>): void {
  const labels = name.split('.')
  if (labels.length < 2) {
    cloud.refuse(
      recordRules['dns-zone-name'],
      `The zone name '${name}' does not have enough labels. Zone names must have two or more labels.`,
    )
  } else if (name.length > MAX_NAME_LENGTH || !labels.every((label) => LABEL.test(label))) {
    cloud.refuse(recordRules['dns-zone-name'], `The zone name '${name}' is invalid.`)
  }
}

export function checkRecordName(cloud: Cloud, name: string, fqdn: string, recordType: string): void {
  const isWildcard = (label: string, index: number): boolean => label === '*' && index === 0 && recordType !== 'NS'
  const isValid = name === '@' || name.split('.').every((label, index) => LABEL.test(label) || isWildcard(label, index))
  if (!isValid || fqdn.length > MAX_NAME_LENGTH + 1) {
    cloud.refuse(recordRules['dns-record-name'], `The record set relative name '${name}' is invalid.`)
  }
}

export function checkRecords(cloud: Cloud, recordType: string, ttl: unknown, records: readonly JsonObject[]): void {
  if (typeof ttl === 'number' && (ttl < 0 || ttl > MAX_TTL)) {
    cloud.refuse(recordRules['dns-ttl-range'], `The TTL ${ttl} is invalid. It must be between 0 and ${MAX_TTL}.`)
  }
  const limit = recordType === 'TXT' ? 400 : 20
  if (records.length > limit) {
    cloud.refuse(
      recordRules['dns-record-set-size'],
      `The record set has ${records.length} records, and the maximum allowed is ${limit}.`,
    )
  }
  for (const record of records) {
    const address = textAt(record, recordType === 'A' ? 'ipv4Address' : 'ipv6Address')
    if ((recordType === 'A' && !isIPv4(address)) || (recordType === 'AAAA' && !isIPv6(address))) {
      cloud.refuse(recordRules['dns-record-value'], `The provided ip address '${address}' is not valid.`)
    }
    const domain = DOMAIN_FIELDS.map((field) => textAt(record, field)).join('')
    if (/[\s":]|\.\./.test(domain))
      cloud.refuse(recordRules['dns-record-value'], `The domain name '${domain}' is invalid.`)
  }
}
