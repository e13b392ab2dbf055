import { RESOURCE_MANAGER_CONVENTIONS } from '../arm/conventions.ts'
import { type Core, EngineCloud } from '../arm/engine-cloud.ts'
import { ArmError, emulatorFailure, invalidContent, resourceManagerError } from '../arm/errors.ts'
import { Notes } from '../arm/exchange.ts'
import { operationEnd } from '../arm/polling.ts'
import { ArmRequest } from '../arm/request.ts'
import { StoreFailure } from '../arm/store/state-folder.ts'
import { ClockStopped } from '../common/clock.ts'
import { HeapTooSmall } from '../common/heap.ts'
import { type Answer, answer, type HttpRequest, headerText } from '../common/http.ts'
import { MAX_LOGGED_BODY_BYTES, type OpenEntry, type RequestLog } from '../logs/requests.ts'
import { Interception } from '../scenario-engine/interception.ts'
import type { Scenarios } from '../scenario-engine/scenarios.ts'

/** Resource Manager, or a service's own host. */
export type Answerer = (cloud: EngineCloud, request: ArmRequest) => Answer | Promise<Answer>

/** What is known of a request as it goes through. Only `http` is there if it could not be parsed. */
interface Passage {
  readonly http: HttpRequest
  readonly entry: OpenEntry
  readonly notes: Notes
  cloud?: EngineCloud
  interception?: Interception
  failure?: ArmError
}

/** The way of every request: scenarios, then the handler, back out through scenarios, onto the disk and into the log. */
export class Pipeline {
  /** The request whose handler is running, to which the change log attributes a write. */
  current: { readonly sequence: number; readonly correlation: string | undefined } | undefined

  constructor(
    private readonly core: Core,
    private readonly scenarios: Scenarios,
    private readonly requests: RequestLog,
    private readonly onFault: (error: unknown) => void,
  ) {}

  async run(http: HttpRequest, plane: ArmRequest['plane'], handler: Answerer): Promise<Answer> {
    const passage: Passage = { http, entry: this.requests.open(), notes: new Notes() }
    const { store } = this.core
    const version = store.version
    let result: Answer
    try {
      result = await this.answer(passage, plane, handler)
    } catch (error) {
      result = this.refusal(passage, error)
    }
    try {
      if (passage.cloud) passage.interception?.onAnswer(result, passage.cloud)
    } catch (error) {
      result = this.refusal(passage, error)
    }
    // A read waits too, since it may show another request's write.
    if (!store.isFlushed(version)) {
      await store.flush(version).catch((error: unknown) => {
        result = this.refusal(passage, error)
      })
    }
    const { notes, interception } = passage
    if (interception?.fired.length) result.headers['x-fauxzure-scenario'] = interception.fired.join(', ')
    if (notes.notModelled.size > 0)
      result.headers['x-fauxzure-not-modelled'] = headerText([...notes.notModelled].join(', '))
    this.log(passage, result)
    return result
  }

  private async answer(passage: Passage, plane: ArmRequest['plane'], handler: Answerer): Promise<Answer> {
    const { core } = this
    const outside = new EngineCloud(core)
    core.operations.settleDue(outside)
    const request = new ArmRequest(passage.http, plane, (path) => outside.storedPath(path))
    const { notes } = passage
    const interception = new Interception(this.scenarios, request)
    const attribute = <Result>(work: () => Result): Result => this.attributed(passage, work)
    const cloud = new EngineCloud(core, { request, notes, interceptor: interception, attribute })
    passage.cloud = cloud
    passage.interception = interception
    const intercepted = await interception.onRequest(cloud)
    if (intercepted) return intercepted
    const result = await attribute(() => handler(cloud, request))
    if (notes.awaitedOperation) await operationEnd(cloud, notes.awaitedOperation)
    return result
  }

  private attributed<Result>({ entry: { sequence }, http }: Passage, work: () => Result): Result {
    const outer = this.current
    this.current = { sequence, correlation: http.headers['x-ms-correlation-request-id']?.toString() }
    try {
      return work()
    } finally {
      this.current = outer
    }
  }

  private refusal(passage: Passage, thrown: unknown): Answer {
    const error = this.toArmError(thrown)
    const request = passage.cloud?.request
    const type = error.extras.fromResourceManager ? undefined : request?.type
    const { envelope } = type ? this.core.types.get(type).conventions : RESOURCE_MANAGER_CONVENTIONS
    passage.failure = error
    const headers = { ...error.extras.headers, ...(error.extras.rule && { 'x-fauxzure-rule': error.extras.rule }) }
    return answer(
      error.status,
      passage.http.method === 'HEAD' ? undefined : (error.extras.body ?? envelope(error)),
      headers,
    )
  }

  private toArmError(thrown: unknown): ArmError {
    if (thrown instanceof ArmError) return thrown
    // This one is for retrying: a restarted emulator goes on with the operation.
    if (thrown instanceof ClockStopped) return resourceManagerError(503, 'ServiceUnavailable', thrown.message)
    if (thrown instanceof StoreFailure) return emulatorFailure('FauxzureStoreFailed', thrown.message)
    if (thrown instanceof HeapTooSmall) return resourceManagerError(413, 'RequestEntityTooLarge', thrown.message)
    // JSON with a field named `toString` is valid, and is the only value that cannot be turned into text.
    if (thrown instanceof TypeError && thrown.message.startsWith('Cannot convert object to primitive'))
      return invalidContent('An object stands where text is expected')
    this.onFault(thrown)
    return emulatorFailure(
      'FauxzureInternalError',
      `Fauxzure failed on this request, which is a bug in Fauxzure: ${String(thrown)}`,
    )
  }

  private log({ http, entry, notes, cloud, interception, failure }: Passage, result: Answer): void {
    const request = cloud?.request
    const type = request?.type
    const isWrite = (http.method === 'PUT' || http.method === 'PATCH') && request?.plane === 'management'
    const keepsBody = isWrite && request.hasParsedBody && (http.body?.length ?? 0) <= MAX_LOGGED_BODY_BYTES
    entry.close({
      method: http.method,
      url: http.origin + http.url,
      status: result.drop ? 0 : result.status,
      id: request?.id,
      type,
      scenarios: interception?.fired,
      failure: failure ?? notes.laterFailure,
      assumed: notes.assumed,
      retiring: notes.retiring,
      notModelled: notes.notModelled,
      sentText: keepsBody ? http.body?.toString() : undefined,
      secretPaths: keepsBody && type ? this.core.types.get(type).secrets : undefined,
    })
  }
}
