import { type ArmError, errorBody } from '../arm/errors.ts'
import { type ResourceId, same } from '../arm/ids.ts'
import { BoundedLog } from '../common/bounded-log.ts'
import type { Clock } from '../common/clock.ts'
import type { Json } from '../common/json.ts'
import { maskSecrets, maskText } from '../common/secrets.ts'
import type { LogQuery } from './query.ts'

/** One request, as the control API lists it. */
export interface LoggedRequest {
  readonly sequence: number
  readonly time: string
  readonly method: string
  /** With its host. */
  readonly url: string
  /** 0 for a dropped connection. */
  readonly status: number
  readonly durationMs: number
  readonly subscription?: string | undefined
  readonly resourceId?: string | undefined
  readonly type?: string | undefined
  /** The scenarios that shaped the answer. */
  readonly scenarios: readonly string[]
  /** The rule that refused it. */
  readonly rule?: string | undefined
  /** With the details that Terraform hides, also when it arrives through a poll. */
  readonly error?: Json | undefined
  readonly assumed?: readonly string[] | undefined
  /** What it wrote that Azure will stop creating within a year. */
  readonly retiring?: readonly string[] | undefined
  readonly notModelled?: readonly string[] | undefined
  /** The JSON body of a Resource Manager write, unless it is large. */
  readonly sent?: Json | undefined
  /** The steps of a request through a gateway. */
  readonly trace?: readonly string[] | undefined
}

interface RequestNote extends Omit<LoggedRequest, 'time' | 'rule' | 'error' | 'sent'> {
  readonly timeMs: number
  readonly failure?: ArmError | undefined
  /** Valid JSON, as text, which takes far less memory than its objects. */
  readonly sentText?: string | undefined
  readonly secretPaths?: readonly string[] | undefined
}

/** What only the one who answers a request knows of it. */
export interface Outcome
  extends Omit<
    RequestNote,
    | 'sequence'
    | 'timeMs'
    | 'durationMs'
    | 'scenarios'
    | 'subscription'
    | 'resourceId'
    | 'assumed'
    | 'retiring'
    | 'notModelled'
  > {
  /** The resource that was asked for, or the gateway that served the call. */
  readonly id?: ResourceId | undefined
  readonly scenarios?: readonly string[] | undefined
  readonly assumed?: Iterable<string> | undefined
  readonly retiring?: Iterable<string> | undefined
  readonly notModelled?: Iterable<string> | undefined
}

/** A request that has its place in the log, and is not yet answered. */
export interface OpenEntry {
  readonly sequence: number
  close(outcome: Outcome): void
}

function unlessEmpty(items: Iterable<string> = []): string[] | undefined {
  const list = [...items]
  return list.length > 0 ? list : undefined
}

const MAX_ENTRIES = 10_000
const MAX_BYTES = 16 * 1024 * 1024
export const MAX_LOGGED_BODY_BYTES = 256 * 1024

function describe({ timeMs, failure, sentText, secretPaths, ...note }: RequestNote): LoggedRequest {
  return {
    ...note,
    time: new Date(timeMs).toISOString(),
    url: maskText(note.url),
    rule: failure?.extras.rule,
    error: failure && maskSecrets(errorBody(failure)),
    sent: sentText && maskSecrets(JSON.parse(sentText.trim()) as Json, secretPaths),
    trace: note.trace?.map(maskText),
  }
}

/** The newest requests. Secrets are masked when they are read, which keeps that work off the path of a request. */
export class RequestLog {
  private readonly log = new BoundedLog<RequestNote>(MAX_ENTRIES, MAX_BYTES)
  private sequence = 0
  private watcher: ((request: LoggedRequest) => void) | undefined

  constructor(private readonly clock: Clock) {}

  nextSequence(): number {
    return ++this.sequence
  }

  /** Call when a request arrives. */
  open(): OpenEntry {
    const [sequence, startedAt] = [this.nextSequence(), performance.now()]
    const close = ({ id, scenarios = [], assumed, retiring, notModelled, ...outcome }: Outcome): void =>
      this.add({
        sequence,
        ...outcome,
        timeMs: this.clock.now(),
        durationMs: Math.round((performance.now() - startedAt) * 100) / 100,
        subscription: id?.subscription,
        resourceId: id?.id,
        scenarios,
        assumed: unlessEmpty(assumed),
        retiring: unlessEmpty(retiring),
        notModelled: unlessEmpty(notModelled),
      })
    return { sequence, close }
  }

  private add(note: RequestNote): void {
    const traced = note.trace?.reduce((sum, line) => sum + line.length, 0) ?? 0
    this.log.add(note, note.url.length + (note.sentText?.length ?? 0) + (note.failure?.message.length ?? 0) + traced)
    this.watcher?.(describe(note))
  }

  /** For a reader that must see every request from now on, however many the log drops. */
  watch(watcher: (request: LoggedRequest) => void): void {
    this.watcher = watcher
  }

  /** In the order in which they were answered. */
  list({ since = 0, subscription, limit = 0 }: LogQuery = {}): LoggedRequest[] {
    return this.log
      .newest(limit, (note) => note.sequence > since && (!subscription || same(note.subscription, subscription)))
      .map(describe)
  }

  clear(subscription?: string): void {
    this.log.clear((note) => !subscription || same(note.subscription, subscription))
  }
}
