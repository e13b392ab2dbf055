import type { Cloud } from '../arm/cloud.ts'
import type { OperationPlan } from '../arm/operations.ts'
import type { ArmRequest } from '../arm/request.ts'
import type { KnownFact } from '../arm/rules/known-fact.ts'
import type { Write } from '../arm/service.ts'
import type { Answer } from '../common/http.ts'
import type { Json } from '../common/json.ts'

export type ParameterValue = string | number | boolean
export type ParameterValues = Record<string, ParameterValue>

/** A parameter has the type of its default. */
export interface Parameter<Value extends ParameterValue = ParameterValue> {
  readonly default: Value
  readonly description: string
  readonly choices?: readonly string[]
  /** For a number. The least is 0 unless given. */
  readonly min?: number
  readonly max?: number
  readonly isWhole?: boolean
}

/** Which requests a scenario sees. `type` and `id` take `*` as a wildcard; `type` replaces the scenario's own types. */
export interface Match {
  readonly type?: string | string[]
  readonly id?: string | string[]
  readonly method?: string | string[]
  readonly apiVersion?: string | string[]
  readonly subscription?: string
}

/** How a user turns a scenario on. */
export interface ScenarioSettings {
  readonly params?: ParameterValues
  readonly match?: Match
  /** Fire this many times at most. */
  readonly times?: number
  /** Let this many chances pass first. */
  readonly after?: number
  readonly probability?: number
  /** Whether `times` and `after` count over all requests, which is the default, or for each resource. */
  readonly per?: 'scenario' | 'resource'
}

/** Settings that have been checked, with a value for every parameter. */
export interface CheckedSettings extends ScenarioSettings {
  readonly params: ParameterValues
}

export interface ScenarioContext<Params = ParameterValues> {
  readonly params: Params
  readonly cloud: Cloud
  readonly request: ArmRequest
  /**
   * Ask last, when the scenario is about to act. It applies `times`, `after` and `probability`, and on true names the
   * scenario in the answer and the log. Within one request the answer stays the same.
   */
  fire(): boolean
  /** What this scenario stored for a resource. Turning the scenario on or off over REST clears it. */
  recall<State = Json>(id: string): State | undefined
  remember(id: string, state: Json | undefined): void
}

/** One named way in which Azure misbehaves. Each hook is called only for the types that the scenario matches. */
export interface Scenario<Params = ParameterValues> extends KnownFact {
  /** What people see, in the words that they search for. `summary` gives the cause. */
  readonly symptom: string
  /** The azurerm versions on which the symptom was seen. */
  readonly seenOn?: readonly string[]
  /** For what Azure always does today. */
  readonly enabledByDefault?: boolean
  readonly parameters?: { readonly [Name in keyof Params]: Parameter<Params[Name] & ParameterValue> }
  /** The bounded settings that `check --sweep` tries. By default one run with none; empty leaves the scenario out. */
  readonly sweep?: readonly ScenarioSettings[]
  /** Where it sees more types than it acts on: it cannot fire unless one of these is in use. */
  readonly needs?: readonly string[]
  /** Whether its symptom needs a destroy to show. */
  readonly actsOnDeletes?: boolean
  /** A user's scenario brings its own settings, which those given when it is turned on override. */
  readonly preset?: ScenarioSettings
  /** For a user's named set: the built-in scenarios that go on and off with it. */
  readonly members?: readonly { readonly name: string; readonly settings: CheckedSettings }[]
  /** Before the engine. Return an answer or throw an `ArmError` to take the request over. */
  onRequest?(context: ScenarioContext<Params>): Answer | undefined | Promise<Answer | undefined>
  /** Inside a write, after the service has shaped the resource and before it is stored and checked. */
  onWrite?(write: Write, context: ScenarioContext<Params>): void
  /** After a write has passed its checks, or before a delete: slow it, fail it or change its status. */
  onOperation?(plan: OperationPlan, context: ScenarioContext<Params>): void
  /** On every answer, errors and polls too. The body is a copy, so it may be changed in place. */
  onAnswer?(answer: Answer, context: ScenarioContext<Params>): void
}

/** @example defineScenario<{ seconds: number }>({ name: 'slow-ase', parameters: { seconds: { default: 20, ... } }, ... }) */
export function defineScenario<Params = Record<never, never>>(scenario: Scenario<Params>): Scenario {
  return scenario as unknown as Scenario
}
