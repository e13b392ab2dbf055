// Blobs in containers, and files and directories in shares.
import { createHash } from 'node:crypto'
import { ArmError, type Resource } from '../../arm/door.ts'
import { type Answer, answer, ok } from '../../common/http.ts'
import { OwnedTable } from '../shared/owned-table.ts'
import { element, type Metadata, metadataHeaders, metadataOf, type StorageCall, xmlAnswer } from './wire.ts'

interface StoredFile {
  /** In base64. What lies beyond it, up to `size`, is zeros. */
  content: string
  size: number
  /** The headers that describe it in an answer. */
  headers: Record<string, string>
  metadata: Metadata
}

const MAX_FILE_BYTES = 64 * 1024 * 1024
const CONTENT_HEADERS = [
  'cache-control',
  ...['type', 'encoding', 'language', 'disposition', 'md5'].map((name) => `content-${name}`),
]

export const storedFiles = new OwnedTable<StoredFile>('storage-files')

function requireSmall(size: number): void {
  if (size <= MAX_FILE_BYTES) return
  throw new ArmError(413, 'RequestBodyTooLarge', `Fauxzure holds at most ${MAX_FILE_BYTES} bytes of a blob or a file.`)
}

function givenHeaders({ request, service }: StorageCall, names: string[]): Record<string, string> {
  const prefix = service === 'blob' ? 'x-ms-blob-' : 'x-ms-'
  const given = names.map((name) => [name, request.header(name.startsWith('x-ms-') ? name : prefix + name)])
  return Object.fromEntries(given.filter(([, value]) => value))
}

function rangeOf({ request }: StorageCall, size: number): [start: number, end: number] | undefined {
  const [, first, last] =
    /^bytes=(\d+)-(\d*)$/.exec(request.header('x-ms-range') ?? request.header('range') ?? '') ?? []
  if (first === undefined) return undefined
  const range: [number, number] = [Number(first), Math.min(last ? Number(last) + 1 : size, size)]
  if (range[0] < range[1]) return range
  throw new ArmError(416, 'InvalidRange', 'The range specified is invalid for the current size of the resource.')
}

/** The blob that an `x-ms-copy-source` names, if the emulator holds it. */
export type CopySource = (url: string) => [holderId: string, name: string] | undefined

function copied(call: StorageCall, url: string, locate: CopySource): StoredFile {
  const place = locate(url)
  const source = place && storedFiles.get(call.cloud, ...place)
  if (place && !source) throw new ArmError(404, 'CannotVerifyCopySource', 'The specified blob does not exist.')
  if (!source) call.cloud.assume(url.split('?')[0] ?? url)
  const file = source ?? created(call)
  const copy = { 'x-ms-copy-source': url, 'x-ms-copy-status': 'success' }
  return { ...file, headers: { ...file.headers, ...copy }, metadata: { ...file.metadata, ...metadataOf(call.request) } }
}

function created(call: StorageCall): StoredFile {
  const { request, service } = call
  const body = request.http.body ?? Buffer.alloc(0)
  const declared = Number(request.header(service === 'blob' ? 'x-ms-blob-content-length' : 'x-ms-content-length'))
  requireSmall(body.length)
  const headers: Record<string, string> = {
    'content-type': request.header('content-type') || 'application/octet-stream',
  }
  if (service === 'blob') headers['x-ms-blob-type'] = request.header('x-ms-blob-type') ?? 'BlockBlob'
  if (headers['x-ms-blob-type'] === 'BlockBlob') {
    headers['content-md5'] = createHash('md5').update(body).digest('base64')
    headers['x-ms-access-tier'] = 'Hot'
  }
  return {
    content: body.toString('base64'),
    size: Number.isSafeInteger(declared) && declared > 0 ? declared : body.length,
    headers: { ...headers, ...givenHeaders(call, [...CONTENT_HEADERS, 'x-ms-access-tier', 'x-ms-encryption-scope']) },
    metadata: metadataOf(request),
  }
}

function bytesOf({ content }: StoredFile, atLeast: number): Buffer {
  requireSmall(atLeast)
  const bytes = Buffer.from(content, 'base64')
  return Buffer.concat([bytes], Math.max(bytes.length, atLeast))
}

function withRange(call: StorageCall, file: StoredFile): StoredFile {
  const [start, end] = rangeOf(call, file.size) ?? [0, file.size]
  const bytes = bytesOf(file, end).fill(0, start, end)
  call.request.http.body?.copy(bytes, start, 0, end - start)
  return { ...file, content: bytes.toString('base64') }
}

function read(call: StorageCall, file: StoredFile): Answer {
  const headers = { ...file.headers, ...metadataHeaders(file.metadata) }
  if (call.request.method === 'HEAD') return ok(undefined, { ...headers, 'content-length': String(file.size) })
  const range = rangeOf(call, file.size)
  if (!range) return ok(bytesOf(file, file.size), headers)
  const { 'content-md5': _whole, ...partial } = headers
  const contentRange = `bytes ${range[0]}-${range[1] - 1}/${file.size}`
  return answer(206, bytesOf(file, range[1]).subarray(...range), { ...partial, 'content-range': contentRange })
}

export function listBlobs({ cloud, request }: StorageCall, container: Resource<unknown>): Answer {
  const prefix = request.parameter('prefix') ?? ''
  const blobs = storedFiles.list(cloud, container.id).filter(([name]) => name.startsWith(prefix))
  const entries = blobs.map(([name, { size, headers }]) => {
    const properties = [
      element('Last-Modified', headers['last-modified'] ?? ''),
      element('Etag', headers.etag ?? ''),
      element('Content-Length', size),
      element('Content-Type', headers['content-type'] ?? ''),
      element('BlobType', headers['x-ms-blob-type'] ?? ''),
    ]
    return `<Blob>${element('Name', name)}<Properties>${properties.join('')}</Properties></Blob>`
  })
  return xmlAnswer('EnumerationResults', `<Blobs>${entries.join('')}</Blobs><NextMarker/>`)
}

/** Gives undefined for an operation that it does not know. */
export function answerFile(call: StorageCall, holderId: string, name: string, locate: CopySource): Answer | undefined {
  const { cloud, request, service, operation } = call
  const save = (status: number, file: StoredFile): Answer => {
    const etag = `"0x${cloud.random.hex(16).toUpperCase()}"`
    const version = { etag, 'last-modified': new Date(cloud.clock.now()).toUTCString() }
    storedFiles.set(cloud, holderId, name, { ...file, headers: { ...file.headers, ...version } })
    return answer(status, undefined, status === 202 ? { ...version, 'x-ms-copy-status': 'success' } : version)
  }
  const file = storedFiles.get(cloud, holderId, name)
  if (operation === 'PUT') {
    if (file && request.header('if-none-match') === '*') {
      throw new ArmError(409, 'BlobAlreadyExists', 'The specified blob already exists.')
    }
    const source = request.header('x-ms-copy-source')
    return source ? save(202, copied(call, source, locate)) : save(201, created(call))
  }
  if (!/^(GET( metadata)?|DELETE|PUT (metadata|properties|tier|page|range))$/.test(operation)) return undefined
  if (!file && service === 'blob') throw new ArmError(404, 'BlobNotFound', 'The specified blob does not exist.')
  if (!file) throw new ArmError(404, 'ResourceNotFound', 'The specified resource does not exist.')
  if (request.isRead) return read(call, file)
  if (operation === 'DELETE') {
    storedFiles.delete(cloud, holderId, name)
    return answer(202)
  }
  if (operation === 'PUT metadata') return save(200, { ...file, metadata: metadataOf(request) })
  if (operation === 'PUT page' || operation === 'PUT range') return save(201, withRange(call, file))
  const replaced = operation === 'PUT tier' ? ['x-ms-access-tier'] : CONTENT_HEADERS
  const kept = Object.fromEntries(Object.entries(file.headers).filter(([header]) => !replaced.includes(header)))
  return save(200, { ...file, headers: { ...kept, ...givenHeaders(call, replaced) } })
}
