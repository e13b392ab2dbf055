// The contract between the engine and a service. docs/architecture.md shows it in use.

import type { Answer } from '../common/http.ts'
import type { JsonObject } from '../common/json.ts'
import type { Cloud } from './cloud.ts'
import type { Conventions } from './conventions.ts'
import type { ResourceId } from './ids.ts'
import type { OperationPlan } from './operations.ts'
import type { ArmRequest } from './request.ts'
import type { Constraint } from './rules/constraint.ts'
import type { RuleTable } from './rules/rule.ts'

export interface Sku {
  name?: string
  tier?: string
  size?: string
  family?: string
  capacity?: number
}

/** A resource as on the wire. A service describes the `properties` that it uses; the catalogue has checked their types. */
export interface Resource<Properties = JsonObject> {
  id: string
  name: string
  type: string
  /** Stored in its compact form, such as `westus3`. */
  location?: string
  tags?: Record<string, string>
  etag?: string
  kind?: string
  sku?: Sku
  zones?: string[]
  properties: Properties
  [field: string]: unknown
}

/** One resource on its way into the store. */
export interface Write<Properties = JsonObject> {
  readonly cloud: Cloud
  readonly id: ResourceId
  readonly method: 'PUT' | 'PATCH'
  /** What will be stored. `shape` changes it; later hooks must not, and find its inline children moved out. */
  readonly resource: Resource<Properties>
  /** What was stored before, without inline children. Undefined on creation. */
  readonly previous: Resource<Properties> | undefined
  /** The body as it came: unchecked, with its nulls and read-only fields. */
  readonly sent: JsonObject
  /** Stored beside the resource and never presented: secrets and bookkeeping. It carries over; `shape` changes it. */
  readonly hidden: JsonObject
  /** Whether this child came inside its parent's body. */
  readonly isInline: boolean
}

export interface Removal<Properties = JsonObject> {
  readonly cloud: Cloud
  readonly id: ResourceId
  readonly resource: Resource<Properties>
  readonly hidden: JsonObject
  /** `request`: it was asked for. `omitted`: its parent was written without it. `parent` and `group`: those are going. */
  readonly cause: 'request' | 'omitted' | 'parent' | 'group'
}

export interface RouteCall {
  readonly cloud: Cloud
  readonly request: ArmRequest
  /** The `{named}` parts of the pattern. */
  readonly params: Readonly<Record<string, string>>
}

export interface Call<Properties = JsonObject> extends RouteCall {
  readonly id: ResourceId
  /** The stored resource. Reading it when there is none gives Azure's 404. */
  readonly resource: Resource<Properties>
  /** Answers as the engine would have without this endpoint, optionally for another body. */
  standard(body?: JsonObject): Answer
  /** Answers as for a PATCH of the resource, for an action that is one. */
  patch(body: JsonObject): Answer
  /** Answers 202, as a long-running action whose final poll gives `result`. */
  accepted(result?: object | string): Answer
}

/** A synchronous handler is one transaction. An asynchronous one wraps what belongs together in `cloud.transaction`. */
export type Handler<Input> = (call: Input) => Answer | Promise<Answer>

export interface InlineChildren {
  /** The word in the children's IDs, where it differs from the field's name. */
  readonly segment?: string
  /** A PUT of the parent that lacks the field leaves the children alone. By default it removes them. */
  readonly keepWhenOmitted?: boolean
}

/** What is particular to one resource type. Hooks are synchronous, and run in the order given here. */
export interface TypeBehaviour<Properties = JsonObject> {
  /** In the letter case that Azure answers with. */
  readonly type: string
  /** For an extension: its hooks are all that the type needs, so it counts as modelled even if no family defines it. */
  readonly isSufficient?: boolean
  /** Where the type differs from its parent type or, at the top level, from its service. */
  readonly conventions?: Partial<Conventions>
  /** The regions that offer it, where those are not all. `['global']` for a global type. */
  readonly regions?: readonly string[]
  /** Fills what a write leaves out, at any depth: `{ sku: {...}, properties: {...} }`. */
  readonly defaults?: object
  /** Arrays in `properties` whose items are child resources, by field. Each child is stored once, with both views. */
  readonly inline?: Readonly<Record<string, InlineChildren>>
  /** Paths, such as `properties.value`, to mask in logs beside the fields that are named like secrets. */
  readonly secrets?: readonly string[]
  /** Fields of `hidden` that hold the user's own settings. The change log names their entries, and shows no value. */
  readonly hiddenConfig?: readonly string[]
  /** Paths, such as `properties.rules.target.id`, that may name a resource which does not exist. */
  readonly looseReferences?: readonly string[]
  /** What the engine refuses for this type, by the general rules of its conventions. */
  readonly constraints?: readonly Constraint[]
  /** Keys under which `cloud.lookup` finds this resource, such as `host:shop.example`. Must depend on it alone. */
  lookupKeys?(resource: Resource<Properties>): (string | undefined)[]
  /** Computes fields before the resource is stored. Read-only fields of `properties` have carried over already. */
  shape?(write: Write<Properties>): void
  /** Refuses, once the resource and all its inline children are stored and their references are known to hold. */
  check?(write: Write<Properties>): void
  /** Changes other resources, after every check has passed. */
  effects?(write: Write<Properties>): void
  /** Runs while the resource and its children are still stored. */
  beforeRemove?(removal: Removal<Properties>): void
  /** Runs when all that goes has gone, so `cloud.referrers` gives what would be left dangling. It may still refuse. */
  afterRemove?(removal: Removal<Properties>): void
  /** Changes the status or the polling of an answer, where those depend on the request, as on its api-version. */
  planOperation?(plan: OperationPlan, request: ArmRequest): void
  /** Adds to or changes a copy that is about to be answered: back-references and other derived fields. */
  present?(view: Resource<Properties>, cloud: Cloud): void
  /** By method and path below the resource: `POST listKeys`, `GET config/{name}`. A bare `PUT` replaces that verb. */
  readonly endpoints?: Readonly<Record<string, Handler<Call<Properties>>>>
}

export interface RegisteredBehaviour extends TypeBehaviour {
  readonly isExtension: boolean
}

/** Models a type. `defineType({ type })` alone says that storing and returning it is all that Azure does. */
export function defineType<Properties = JsonObject>(behaviour: TypeBehaviour<Properties>): RegisteredBehaviour {
  return { ...(behaviour as unknown as TypeBehaviour), isExtension: false }
}

/** Adds hooks to a type that another family models, as a gateway's demands on its subnet. They run after the type's own. */
export function extendType<Properties = JsonObject>(behaviour: TypeBehaviour<Properties>): RegisteredBehaviour {
  return { ...defineType(behaviour), isExtension: true }
}

/** A service's own hosts, outside Resource Manager. */
export interface DataPlane {
  /** With `*` as a wildcard, such as `*.vault.azure.net`. */
  readonly hosts: readonly string[]
  readonly handle: Handler<RouteCall>
}

/** A second spelling of paths, such as `apis/x;rev=1`. */
export interface Alias {
  readonly paths: RegExp
  /** Gives the stored path for one that matches. */
  resolve(path: string, cloud: Cloud): string
}

/** A resource family: the unit that `server/services/index.ts` lists. */
export interface Service {
  /** For every type of these namespaces, modelled or not. */
  readonly conventions?: Readonly<Record<string, Partial<Conventions>>>
  readonly types?: readonly RegisteredBehaviour[]
  /** What it refuses. The engine enforces the constraints among them, and code applies the rest. */
  readonly rules?: readonly RuleTable[]
  /** By method and whole path: `POST /subscriptions/{subscription}/providers/Microsoft.Web/checkNameAvailability`. */
  readonly routes?: Readonly<Record<string, Handler<RouteCall>>>
  readonly dataPlanes?: readonly DataPlane[]
  readonly aliases?: readonly Alias[]
  /** Runs before every Resource Manager request, and may refuse it. */
  guard?(request: ArmRequest, cloud: Cloud): void
  /** Runs for every resource of any type, before the type's own `shape`. */
  shapeEvery?(write: Write): void
  /** Takes up work that a restart interrupted. */
  resume?(cloud: Cloud): void
}
