import type { Clock } from '../common/clock.ts'
import type { Answer, HttpRequest } from '../common/http.ts'
import type { JsonObject } from '../common/json.ts'
import type { RandomSource } from '../common/random-source.ts'
import type { ApiVersion } from './api-version.ts'
import type { Calendar } from './calendar.ts'
import type { ArmError } from './errors.ts'
import type { ResourceId } from './ids.ts'
import type { Operations } from './operations.ts'
import type { ResourceRecord } from './records.ts'
import type { Reference } from './references.ts'
import type { ArmRequest } from './request.ts'
import type { ResourceType } from './resource-type.ts'
import type { Parameters, RefusalExtras, Rule } from './rules/rule.ts'
import type { Resource } from './service.ts'
import type { Table } from './store/store.ts'

/** Resources as they are stored, for copies and moves of what was checked once. No hook runs. */
export interface StoredRows {
  get(id: string): ResourceRecord | undefined
  /** Each after what it holds. */
  below(id: string): ResourceRecord[]
  /** Stores a row under its resource's ID, with a new version. */
  place(record: ResourceRecord): void
  drop(id: string): void
}

/**
 * The emulated Azure, as services and scenarios see it during one request: all that they may call. IDs may have any
 * letter case. What it returns is the stored data itself, without inline children: change it only through `put` and `update`.
 */
export interface Cloud {
  /** Undefined outside a request, as when the control API reads. */
  readonly request: ArmRequest | undefined
  readonly apiVersion: ApiVersion
  readonly clock: Clock
  readonly calendar: Calendar
  /** For the GUIDs, keys and other values that this request makes up. */
  readonly random: RandomSource
  readonly operations: Pick<Operations, 'get' | 'start' | 'finish' | 'unfinished' | 'unfinishedOn'>
  readonly rows: StoredRows
  /** Changes with every edit of the state, so that what is derived from it can be cached. */
  readonly stateVersion: number

  /** As `random`, for what happens outside a request. */
  randomAbout(subject: string): RandomSource

  /** What is known of a type, modelled or not. */
  type(name: string): ResourceType
  /** The names of the types that a service has a behaviour for, or of which something is stored. */
  typesInUse(): string[]

  /** Give `type` for an ID that a client chose, which may name anything. */
  get<Properties = JsonObject>(id: string | undefined, type?: string): Resource<Properties> | undefined
  /** A copy of the resource as a GET answers it. */
  view<Properties = JsonObject>(id: string | undefined): Resource<Properties> | undefined
  hidden<Hidden = JsonObject>(id: string): Partial<Hidden>
  etagOf(id: string): string | undefined
  /** The spelling under which a path is stored, for one that has a second, such as `apis/x;rev=1`. */
  storedPath(path: string): string
  /** @example cloud.children(networkId, 'subnets') */
  children<Properties = JsonObject>(parentId: string, segment: string): Resource<Properties>[]
  /** What a resource, group or subscription holds directly: of one type, or of any. */
  held<Properties = JsonObject>(holderId: string, type?: string): Resource<Properties>[]
  /** How many those are, at constant cost. */
  countHeld(holderId: string, type?: string): number
  /** All that is stored below an ID, each after what it holds. */
  descendants(id: string): Resource[]
  /** Every resource of a type, in all subscriptions. Its cost grows with the store, so writes use `lookup`. */
  ofType<Properties = JsonObject>(type: string): Resource<Properties>[]
  /** The resources that gave this key in `lookupKeys`. */
  lookup<Properties = JsonObject>(key: string): Resource<Properties>[]
  /** How many resources `lookup` would give, at constant cost. */
  count(key: string): number
  /** Where others name this ID, optionally only resources of one type. An inline child counts as its own source. */
  referrers(id: string, sourceType?: string): Reference[]
  /** Whether the emulator holds the ID's resource group, and so knows if the resource exists. */
  knows(id: string): boolean

  /** Creates or replaces a resource, with all hooks. The body is Azure's own, so its read-only fields count. */
  put<Properties = JsonObject>(id: string, body: object, hidden?: JsonObject): Resource<Properties>
  /** The same for a client's body, which is checked as in a request. */
  putAsClient(id: ResourceId, body: JsonObject): void
  /** Changes a stored resource or its hidden state without running hooks. Does nothing if there is none. */
  update<Properties = JsonObject, Hidden = JsonObject>(
    id: string,
    change: (resource: Resource<Properties>, hidden: Partial<Hidden>) => void,
  ): void
  /** Removes a resource and all below it, with all hooks. Does nothing if there is none. */
  remove(id: string): void
  transaction<Result>(work: () => Result): Result
  /** Runs work to see its result or its refusal, and keeps none of its edits. */
  rehearse<Result>(work: () => Result): Result

  /** Durable state that is no resource, such as blobs. Begin each key with the lower-cased ID of its owner. */
  table<Value>(name: string): Table<Value>
  /** The keys of such a table that consist of this owner's ID, a line break and a name. */
  keysOwnedBy(table: string, ownerId: string): ReadonlySet<string>
  /** What is not stored, such as counters. It lasts until its owner is deleted, the emulator is reset or the process ends. */
  memoryOf<Value>(ownerId: string, name: string, create: () => Value): Value

  /**
   * Throws the rule's error, unless the user turned the rule off; then the caller goes on. `words` is the message, or
   * the parameters of the rule's template.
   */
  refuse(rule: Rule, words?: string | Parameters, extras?: RefusalExtras): void
  /** Notes something outside the emulator that this request takes to exist. */
  assume(what: string): void
  /** Notes that this request uses what a rule will refuse from a coming day, unless the user turned the rule off. */
  noteRetirement(rule: Rule, date: string, id: string): void
  /** Notes a failure that the client will see only when it polls, for the request log. */
  noteLaterFailure(error: ArmError | undefined): void

  /** Sends a Resource Manager request through the whole engine, scenarios and log included. */
  send(method: string, url: string, body?: object, headers?: HttpRequest['headers']): Promise<Answer>
  /** The content behind a link in a request. Refuses a host that the user has neither mapped nor allowed. */
  fetchLink(url: string): Promise<Buffer>
}
