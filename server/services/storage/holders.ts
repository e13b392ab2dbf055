// Containers, shares, queues and tables, as their own protocols show them.
import { ArmError, idOf, type Resource, requireResource } from '../../arm/door.ts'
import { type Answer, answer, headerText, ok } from '../../common/http.ts'
import type { JsonObject } from '../../common/json.ts'
import { listBlobs } from './files.ts'
import type { Metadata, StorageCall, StorageService } from './wire.ts'
import { metadataHeaders, metadataOf, xmlAnswer, xmlParts } from './wire.ts'

interface Protocol {
  readonly segment: string
  readonly noun: string
  readonly statuses: { readonly create: number; readonly set: number; readonly remove: number }
  /** The header that carries each property. */
  readonly headers: Readonly<Record<string, string>>
}

const PROTOCOLS: Record<StorageService, Protocol> = {
  blob: {
    segment: 'containers',
    noun: 'Container',
    statuses: { create: 201, set: 200, remove: 202 },
    headers: {
      defaultEncryptionScope: 'x-ms-default-encryption-scope',
      denyEncryptionScopeOverride: 'x-ms-deny-encryption-scope-override',
    },
  },
  file: {
    segment: 'shares',
    noun: 'Share',
    statuses: { create: 201, set: 200, remove: 202 },
    headers: {
      shareQuota: 'x-ms-share-quota',
      accessTier: 'x-ms-access-tier',
      enabledProtocols: 'x-ms-enabled-protocols',
    },
  },
  queue: { segment: 'queues', noun: 'Queue', statuses: { create: 201, set: 204, remove: 204 }, headers: {} },
  table: { segment: 'tables', noun: 'Table', statuses: { create: 204, set: 204, remove: 204 }, headers: {} },
}

export function holderId(accountId: string, service: StorageService, name: string): string {
  if (!/^[^/]+$/.test(name)) throw new ArmError(400, 'InvalidResourceName', 'The specified resource name is not valid.')
  return `${accountId}/${service}Services/default/${PROTOCOLS[service].segment}/${name}`
}

export function requireHolder({ cloud, account, service }: StorageCall, name: string): Resource {
  return requireResource(cloud, idOf(holderId(account.id, service, name)))
}

function sentProperties({ request, service }: StorageCall): JsonObject {
  const properties: JsonObject = {}
  for (const [field, header] of Object.entries(PROTOCOLS[service].headers)) {
    const value = request.header(header)
    if (value) properties[field] = /^(true|false|0|[1-9]\d*)$/.test(value) ? JSON.parse(value) : value
  }
  return properties
}

function sentAccess({ request, service }: StorageCall): JsonObject {
  if (service !== 'blob') return {}
  const level = request.header('x-ms-blob-public-access')
  return { publicAccess: level === 'blob' ? 'Blob' : level === 'container' ? 'Container' : 'None' }
}

function headersOf({ service }: StorageCall, { properties }: Resource): Record<string, string> {
  const headers = metadataHeaders(properties.metadata as Metadata | undefined)
  for (const [field, header] of Object.entries(PROTOCOLS[service].headers)) {
    headers[header] = headerText(String(properties[field]))
  }
  const { publicAccess } = properties
  if (publicAccess === 'Blob' || publicAccess === 'Container')
    headers['x-ms-blob-public-access'] = publicAccess.toLowerCase()
  return headers
}

export function createHolder(call: StorageCall, name: string): Answer {
  const { cloud, request, account, service } = call
  const { noun, statuses } = PROTOCOLS[service]
  const id = holderId(account.id, service, name)
  if (cloud.get(id)) {
    if (service === 'queue') return answer(204)
    throw new ArmError(409, `${noun}AlreadyExists`, `The specified ${noun.toLowerCase()} already exists.`)
  }
  cloud.put(id, { properties: { ...sentProperties(call), ...sentAccess(call), metadata: metadataOf(request) } })
  return answer(statuses.create)
}

/** Gives undefined for an operation that it does not know. */
export function answerHolder(call: StorageCall, name: string): Answer | undefined {
  const { cloud, request, service, operation } = call
  if (operation === 'PUT') return createHolder(call, name)
  const { statuses } = PROTOCOLS[service]
  const holder = requireHolder(call, name)
  const change = (properties: JsonObject, hidden?: JsonObject): Answer => {
    cloud.put(holder.id, { properties }, hidden)
    return answer(statuses.set)
  }
  switch (operation) {
    case 'GET':
    case 'GET metadata':
      return ok(service === 'table' ? { TableName: holder.name } : undefined, headersOf(call, holder))
    case 'GET list':
      return service === 'blob' ? listBlobs(call, holder) : undefined
    case 'GET acl': {
      const found = xmlAnswer('SignedIdentifiers', cloud.hidden<{ acl: string }>(holder.id).acl ?? '')
      return { ...found, headers: { ...found.headers, ...headersOf(call, holder) } }
    }
    case 'PUT acl':
      return change(sentAccess(call), { acl: xmlParts(request).reduce((all, [, xml]) => all + xml, '') })
    case 'PUT metadata':
      return change({ metadata: metadataOf(request) })
    case 'PUT properties':
      return change(sentProperties(call))
    case 'DELETE':
      cloud.remove(holder.id)
      return answer(statuses.remove)
    default:
      return undefined
  }
}
