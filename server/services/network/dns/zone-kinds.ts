export interface ZoneKind {
  readonly type: string
  /** The field that holds the records, by record type. */
  readonly fields: Readonly<Record<string, string>>
}

export const PUBLIC_ZONE: ZoneKind = {
  type: 'Microsoft.Network/dnszones',
  fields: {
    A: 'ARecords',
    AAAA: 'AAAARecords',
    CAA: 'caaRecords',
    CNAME: 'CNAMERecord',
    DS: 'DSRecords',
    MX: 'MXRecords',
    NAPTR: 'NAPTRRecords',
    NS: 'NSRecords',
    PTR: 'PTRRecords',
    SOA: 'SOARecord',
    SRV: 'SRVRecords',
    TLSA: 'TLSARecords',
    TXT: 'TXTRecords',
  },
}

export const PRIVATE_ZONE: ZoneKind = {
  type: 'Microsoft.Network/privateDnsZones',
  fields: {
    A: 'aRecords',
    AAAA: 'aaaaRecords',
    CNAME: 'cnameRecord',
    MX: 'mxRecords',
    PTR: 'ptrRecords',
    SOA: 'soaRecord',
    SRV: 'srvRecords',
    TXT: 'txtRecords',
  },
}
