import type { Cloud } from '../../arm/cloud.ts'
import type { Resource } from '../../arm/service.ts'
import type { RandomSource } from '../../common/random-source.ts'
import type { Api } from '../../services/apim/apis/api.ts'
import type { Backend } from '../../services/apim/backends.ts'
import { namedValueOf } from '../../services/apim/named-values.ts'
import type { ApiManagement } from '../../services/apim/service/model.ts'
import { NAMED_VALUE } from '../../services/apim/usage.ts'
import { Dictionary } from '../csharp/types/collections.ts'
import type { Scope, Section } from '../routing/policy-scopes.ts'
import type { Journey } from '../traffic/journey.ts'
import { type Call, type Message, type Reply, replyWith } from '../traffic/messages.ts'
import type { Network } from '../traffic/network.ts'
import { randomFor } from '../traffic/random.ts'
import type { Access } from './apis.ts'
import type { PolicyError } from './errors.ts'
import type { Memory } from './memory.ts'
import type { OperationMatch } from './operations.ts'

export type Step = (execution: Execution) => void | Promise<void>

/** A request that a policy is putting together. */
export interface Draft extends Message {
  method: string
}

export interface Host {
  readonly service: ApiManagement
  readonly cloud: Cloud
  readonly network: Network
  readonly memory: Memory
}

/** One call on its way through the policies. */
export class Execution {
  /** Its path is what follows the API's own, and is added to `baseUrl`. */
  readonly request: Call
  response: Reply = replyWith(200)
  baseUrl = ''
  backend: Resource<Backend> | undefined
  api: Resource<Api> | undefined
  match: OperationMatch | undefined
  access: Access = {}
  readonly variables = new Dictionary()
  readonly startedAt: number
  /** The last answer that `forward-request` got. */
  forwarded: { readonly status: number; readonly durationMs: number } | undefined
  lastError: PolicyError | undefined

  /** Outermost first. `depth` is the one whose policy is running. */
  scopes: readonly Scope[] = []
  depth = 0
  section: Section = 'inbound'
  /** Set by a policy that has answered. */
  isAnswered = false
  /** While it is set, only the statements that it picks run. */
  only: ((name: string) => boolean) | undefined
  /** What the statements inside `send-request` and `return-response` change. */
  draft: Draft | undefined
  draftReply: Reply | undefined
  /** What policies do once the answer is known. */
  readonly afterwards: Step[] = []
  /** The counters that this call is in already, and `cors` once a policy has granted it. */
  readonly counted = new Set<string>()
  cache: { readonly key: string; describe(reply: Reply, seconds: number): void; isHit?: boolean } | undefined
  private id: string | undefined

  constructor(
    readonly host: Host,
    readonly original: Call,
    readonly journey: Journey,
  ) {
    this.request = { ...original, headers: { ...original.headers } }
    this.startedAt = this.now()
  }

  get requestId(): string {
    this.id ??= this.random.guid()
    return this.id
  }

  /** What `set-header` and `set-body` change here. */
  get message(): Message {
    const isOutward = this.section === 'inbound' || this.section === 'backend'
    return this.draft ?? this.draftReply ?? (isOutward ? this.request : this.response)
  }

  get random(): RandomSource {
    return randomFor(this.host.cloud, this.original)
  }

  readonly now = (): number => this.host.cloud.clock.now()

  answer(reply: Reply): void {
    this.response = reply
    this.isAnswered = true
  }

  /** Drops what the policies had under way, so that `on-error` starts from the error's own answer. */
  fail(error: PolicyError): void {
    this.lastError = error
    this.response = error.toReply(this.requestId)
    this.isAnswered = false
    this.only = undefined
    this.draft = undefined
    this.draftReply = undefined
  }

  /** Fills in the named values of a URL or a credential, and keeps them out of the trace. */
  resolve(text: string): string {
    if (!text.includes('{{')) return text
    return text.replace(NAMED_VALUE, (whole, name: string) => {
      const value = namedValueOf(this.host.cloud, this.api?.id ?? this.host.service.id, name)
      this.journey.conceal(value)
      return value ?? whole
    })
  }
}
