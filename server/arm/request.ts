import type { HttpRequest } from '../common/http.ts'
import type { JsonObject } from '../common/json.ts'
import { remembered } from '../common/remembered.ts'
import { ApiVersion } from './api-version.ts'
import { parseBody } from './body.ts'
import { resourceManagerError } from './errors.ts'
import { type ParsedPath, parsePath, type ResourceId } from './ids.ts'

const MAX_PATH_SEGMENTS = 64

function decodePath(rawPath: string): string {
  try {
    return rawPath.includes('%') ? decodeURIComponent(rawPath) : rawPath
  } catch {
    throw resourceManagerError(400, 'BadRequest', 'The request URL holds an invalid escape.')
  }
}

/** A whole ID that is escaped in the place of a resource's name, as azurerm 3.x sends for a tag, stays one name. */
function keepEscapedName(rawPath: string): string {
  if (!rawPath.includes('%')) return rawPath
  const nameStart = rawPath.lastIndexOf('/') + 1
  const [holder, name] = [rawPath.slice(0, nameStart), rawPath.slice(nameStart)]
  return /^%2F/i.test(name) && /\/providers\//i.test(holder) ? holder + name.replace(/%2F/gi, '%252F') : rawPath
}

/** Requests with the same query share one of these. */
export type Query = Omit<URLSearchParams, 'append' | 'delete' | 'set' | 'sort'>

const segmentsOf = remembered((path: string): readonly string[] => path.split('/').filter(Boolean))
const parseQuery = remembered((text: string): Query => new URLSearchParams(text))
/** A URL that comes again gives the very same strings, which makes each later look-up of them quick. */
const splitUrl = remembered((url: string): { rawPath: string; query: Query } => {
  const queryStart = url.includes('?') ? url.indexOf('?') : url.length
  return { rawPath: url.slice(0, queryStart), query: parseQuery(url.slice(queryStart + 1)) }
})

/** A request, parsed once for services and scenarios. */
export class ArmRequest {
  readonly method: string
  readonly origin: string
  /** Decoded, as the client spelled it. */
  readonly path: string
  readonly query: Query
  /** Of the path as it is stored, which differs from `path` for an alias. */
  readonly segments: readonly string[]
  /** The resource that the path names, or that holds the collection or action which it names. */
  readonly id: ResourceId | undefined
  readonly collection: ParsedPath['collection']
  /** A scenario may lower this. */
  pageSize = Number.POSITIVE_INFINITY
  private parsedBody: JsonObject | undefined

  constructor(
    readonly http: HttpRequest,
    /** `data` for a service's own hosts, whose paths are not IDs. */
    readonly plane: 'management' | 'data',
    resolvePath: (path: string) => string,
  ) {
    const { rawPath, query } = splitUrl(http.url)
    this.method = http.method
    this.origin = http.origin
    this.path = decodePath(plane === 'management' ? keepEscapedName(rawPath) : rawPath)
    this.query = query
    const storedPath = plane === 'management' ? resolvePath(this.path) : this.path
    this.segments = segmentsOf(storedPath)
    if (plane === 'data') return
    if (this.segments.length > MAX_PATH_SEGMENTS) {
      throw resourceManagerError(400, 'BadRequest', `The request path has more than ${MAX_PATH_SEGMENTS} segments.`)
    }
    const { id, collection } = parsePath(storedPath)
    this.id = id
    this.collection = collection
  }

  /** Without its port, in lower case. */
  get host(): string {
    return this.origin.replace(/^.*\/\/|:\d+$/g, '').toLowerCase()
  }

  /** The type that is read, listed or written, or on which an action is called. */
  get type(): string | undefined {
    return this.collection && this.method !== 'POST' ? this.collection.type : this.id?.type
  }

  get apiVersion(): ApiVersion {
    return new ApiVersion(this.query.get('api-version') ?? '')
  }

  get isRead(): boolean {
    return this.method === 'GET' || this.method === 'HEAD'
  }

  get hasParsedBody(): boolean {
    return this.parsedBody !== undefined
  }

  header(name: string): string | undefined {
    const value = this.http.headers[name]
    return Array.isArray(value) ? value.join(', ') : value
  }

  /** A query parameter, found without regard to letter case. */
  parameter(name: string): string | undefined {
    const lowered = name.toLowerCase()
    for (const [key, value] of this.query) if (key.toLowerCase() === lowered) return value
    return undefined
  }

  /** The body, which must be a JSON object or empty. */
  json(): JsonObject {
    this.parsedBody ??= parseBody(this.http.body)
    return this.parsedBody
  }
}
