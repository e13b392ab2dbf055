import type { Rule, Rules } from '../behaviours/rules.ts'
import type { Clock } from '../common/clock.ts'
import type { Answer, HttpRequest } from '../common/http.ts'
import { cloneJson, type JsonObject } from '../common/json.ts'
import type { RandomSource } from '../common/random-source.ts'
import type { ArmError, ErrorExtras } from './errors.ts'
import { idOf, parseId, same } from './ids.ts'
import type { OperationPlan, Operations } from './operations.ts'
import { presentResource } from './present.ts'
import type { Randomness } from './randomness.ts'
import type { Records, ResourceRecord } from './records.ts'
import { type Reference, referencesOf } from './references.ts'
import { removeResource } from './remove.ts'
import type { ArmRequest } from './request.ts'
import type { TypeRegistry } from './resource-type.ts'
import type { Resource, Service, Write } from './service.ts'
import type { Store, Table } from './store/store.ts'
import { renewVersion, writeResource } from './write.ts'

/** What all requests of one emulator share. */
export interface Core {
  readonly store: Store
  readonly records: Records
  readonly types: TypeRegistry
  readonly services: readonly Service[]
  readonly operations: Operations
  readonly rules: Rules
  readonly clock: Clock
  readonly randomness: Randomness
  /** Sends a Resource Manager request through the whole engine, scenarios and log included. */
  send(method: string, url: string, body?: object, headers?: HttpRequest['headers']): Promise<Answer>
  /** The content behind a link in a request. Refuses a host that the user has neither mapped nor allowed. */
  fetchLink(url: string): Promise<Buffer>
}

/** Where scenarios reach into a write. Services never see it. */
export interface Interceptor {
  onWrite(write: Write): void
  onOperation(plan: OperationPlan): void
}

function resourcesOf<Properties>(records: ResourceRecord[]): Resource<Properties>[] {
  return records.map((record) => record.resource as Resource<Properties>)
}

/**
 * The emulated Azure, as services and scenarios see it during one request. IDs may have any letter case.
 * What it returns is the stored data itself, without inline children: change it only through `put` and `update`.
 */
export class Cloud {
  /** What this request could not know, and took to exist. */
  readonly assumed: string[] = []
  /** Types that this request stored or read without a model of their behaviour. */
  readonly notModelled: string[] = []
  /** A refusal that the client will see only when it polls. */
  asyncRefusal: ArmError | undefined
  /** A slow operation that the client does not poll, so that the answer itself waits for it. */
  awaitedOperation: string | undefined
  interceptor: Interceptor | undefined
  private readonly beingViewed: ResourceRecord[] = []
  /** Names the request in the change log, also for a transaction that begins after the handler has awaited something. */
  attribute = <Result>(work: () => Result): Result => work()

  constructor(
    readonly core: Core,
    /** Undefined outside a request, as when the control API reads. */
    readonly request?: ArmRequest,
  ) {}

  get clock(): Clock {
    return this.core.clock
  }

  /** For the GUIDs, keys and other values that this request makes up. */
  get random(): RandomSource {
    const { request, core } = this
    const place = request?.plane === 'data' ? request.host : ''
    return core.randomness.about(request ? `${request.method} ${place}${request.path.toLowerCase()}` : '')
  }

  /** Give `type` for an ID that a client chose, which may name anything. */
  get<Properties = JsonObject>(id: string | undefined, type?: string): Resource<Properties> | undefined {
    if (type !== undefined && !same(parseId(id ?? '')?.type, type)) return undefined
    return id === undefined ? undefined : (this.core.records.get(id)?.resource as Resource<Properties> | undefined)
  }

  /** The spelling under which a path is stored, for one that has a second, such as `apis/x;rev=1`. */
  storedPath(path: string): string {
    return this.core.types.aliasesOf(path).reduce((resolved, alias) => alias.resolve(resolved, this), path)
  }

  /** A copy of the resource as a GET answers it. */
  view<Properties = JsonObject>(id: string | undefined): Resource<Properties> | undefined {
    const record = id === undefined ? undefined : this.core.records.get(id)
    if (!record) return undefined
    // References can form a ring, in which each view asks for the next.
    if (this.beingViewed.includes(record)) return cloneJson(record.resource) as Resource<Properties>
    this.beingViewed.push(record)
    try {
      return presentResource(this, record) as Resource<Properties>
    } finally {
      this.beingViewed.pop()
    }
  }

  hidden<Hidden = JsonObject>(id: string): Partial<Hidden> {
    return (this.core.records.get(id)?.hidden ?? {}) as Partial<Hidden>
  }

  /** @example cloud.children(networkId, 'subnets') */
  children<Properties = JsonObject>(parentId: string, segment: string): Resource<Properties>[] {
    const parent = parseId(parentId)
    return parent ? resourcesOf(this.core.records.heldBy(parent.key, `${parent.type}/${segment}`)) : []
  }

  /** Every resource of a type, in all subscriptions. Its cost grows with the store, so writes use `lookup`. */
  ofType<Properties = JsonObject>(type: string): Resource<Properties>[] {
    return resourcesOf(this.core.records.ofType(type))
  }

  /** The resources that gave this key in `lookupKeys`. */
  lookup<Properties = JsonObject>(key: string): Resource<Properties>[] {
    return resourcesOf(this.core.records.lookup(key))
  }

  /** How many resources `lookup` would give, at constant cost. */
  count(key: string): number {
    return this.core.records.countLookup(key)
  }

  /** Where others name this ID, optionally only resources of one type. An inline child counts as its own source. */
  referrers(id: string, sourceType?: string): Reference[] {
    const found: Reference[] = []
    for (const { resource: source } of this.core.records.referringTo(id)) {
      if (same(source.id, id) || (sourceType && !same(idOf(source.id).type, sourceType))) continue
      for (const reference of referencesOf(source)) if (same(reference.target, id)) found.push(reference)
    }
    return found
  }

  /** Whether the emulator holds the ID's resource group, and so knows if the resource exists. */
  knows(id: string): boolean {
    return this.get(parseId(id)?.group?.id) !== undefined
  }

  /** Notes something outside the emulator that this request takes to exist. */
  assume(what: string): void {
    if (!this.assumed.includes(what)) this.assumed.push(what)
  }

  /** Throws the rule's error, unless the user turned the rule off; then the caller goes on. */
  refuse(rule: Rule, message: string, extras?: ErrorExtras): void {
    this.core.rules.refuse(rule, message, extras)
  }

  /** Creates or replaces a resource, with all hooks. The body is Azure's own, so its read-only fields count. */
  put<Properties = JsonObject>(id: string, body: object, hidden?: JsonObject): Resource<Properties> {
    const input = { method: 'PUT', body: body as JsonObject, isTrusted: true, hidden } as const
    return writeResource(this, idOf(id), input) as Resource<Properties>
  }

  /** Changes a stored resource or its hidden state without running hooks. Does nothing if there is none. */
  update<Properties = JsonObject, Hidden = JsonObject>(
    id: string,
    change: (resource: Resource<Properties>, hidden: Partial<Hidden>) => void,
  ): void {
    const record = this.core.records.get(id)
    if (!record) return
    const { resource, hidden = {} } = cloneJson(record)
    change(resource as Resource<Properties>, hidden as Partial<Hidden>)
    this.transaction(() => {
      this.core.records.table.set(id.toLowerCase(), {
        ...record,
        resource,
        hidden,
        version: record.version && this.core.randomness.newVersion(id.toLowerCase()),
      })
      if (!record.version) renewVersion(this, idOf(id))
    })
  }

  /** Removes a resource and all below it, with all hooks. Does nothing if there is none. */
  remove(id: string): void {
    removeResource(this, idOf(id))
  }

  /** Durable state that is no resource, such as blobs. Begin each key with the lower-cased ID of its owner. */
  table<Value>(name: string): Table<Value> {
    return this.core.store.table(name)
  }

  transaction<Result>(work: () => Result): Result {
    return this.attribute(() => this.core.store.transaction(work))
  }
}
