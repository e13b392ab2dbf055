import { Cloud, type Core } from './arm/cloud.ts'
import { RESOURCE_MANAGER_CONVENTIONS } from './arm/conventions.ts'
import { ArmError, emulatorFailure, gatewayError, invalidContent } from './arm/errors.ts'
import { operationEnd } from './arm/polling.ts'
import { ArmRequest } from './arm/request.ts'
import type { Handler, RouteCall } from './arm/service.ts'
import { StoreFailure } from './arm/store/state-folder.ts'
import { Interception } from './behaviours/interception.ts'
import type { Scenarios } from './behaviours/scenarios.ts'
import { ClockStopped } from './common/clock.ts'
import { HeapTooSmall } from './common/heap.ts'
import { type Answer, answer, type HttpRequest, headerText } from './common/http.ts'
import { MAX_LOGGED_BODY_BYTES, type RequestLog } from './logs/requests.ts'

/** What is known of a request as it goes through. Only `http` is there if it could not be parsed. */
interface Passage {
  readonly http: HttpRequest
  readonly sequence: number
  readonly startedAt: number
  cloud?: Cloud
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

  async run(http: HttpRequest, plane: ArmRequest['plane'], handler: Handler<RouteCall>): Promise<Answer> {
    const passage: Passage = { http, sequence: this.requests.nextSequence(), startedAt: performance.now() }
    const { store } = this.core
    const version = store.version
    let result: Answer
    try {
      result = await this.answer(passage, plane, handler)
    } catch (error) {
      result = this.refusal(passage, error)
    }
    try {
      passage.interception?.onAnswer(result)
    } catch (error) {
      result = this.refusal(passage, error)
    }
    // A read waits too, since it may show another request's write.
    if (!store.isFlushed(version)) {
      await store.flush(version).catch((error: unknown) => {
        result = this.refusal(passage, error)
      })
    }
    const { cloud, interception } = passage
    if (interception?.fired.length) result.headers['x-fauxzure-scenario'] = interception.fired.join(', ')
    if (cloud?.notModelled.length) result.headers['x-fauxzure-not-modelled'] = headerText(cloud.notModelled.join(', '))
    this.log(passage, result)
    return result
  }

  private async answer(passage: Passage, plane: ArmRequest['plane'], handler: Handler<RouteCall>): Promise<Answer> {
    const { core } = this
    const outside = new Cloud(core)
    core.operations.settleDue(outside)
    const request = new ArmRequest(passage.http, plane, (path) => outside.storedPath(path))
    const cloud = new Cloud(core, request)
    const interception = new Interception(this.scenarios, cloud, request)
    cloud.interceptor = interception
    cloud.attribute = <Result>(work: () => Result): Result => this.attributed(passage, work)
    passage.cloud = cloud
    passage.interception = interception
    const intercepted = await interception.onRequest()
    if (intercepted) return intercepted
    const result = await this.attributed(passage, () => handler({ cloud, request, params: {} }))
    if (cloud.awaitedOperation) await operationEnd(cloud, cloud.awaitedOperation)
    return result
  }

  private attributed<Result>({ sequence, http }: Passage, work: () => Result): Result {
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
    const type = error.extras.fromGateway ? undefined : request?.type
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
    if (thrown instanceof ClockStopped) return gatewayError(503, 'ServiceUnavailable', thrown.message)
    if (thrown instanceof StoreFailure) return emulatorFailure('FauxzureStoreFailed', thrown.message)
    if (thrown instanceof HeapTooSmall) return gatewayError(413, 'RequestEntityTooLarge', thrown.message)
    // JSON with a field named `toString` is valid, and is the only value that cannot be turned into text.
    if (thrown instanceof TypeError && thrown.message.startsWith('Cannot convert object to primitive'))
      return invalidContent('An object stands where text is expected')
    this.onFault(thrown)
    return emulatorFailure(
      'FauxzureInternalError',
      `Fauxzure failed on this request, which is a bug in Fauxzure: ${String(thrown)}`,
    )
  }

  private log({ http, sequence, startedAt, cloud, interception, failure }: Passage, result: Answer): void {
    const request = cloud?.request
    const type = request?.type
    const isWrite = (http.method === 'PUT' || http.method === 'PATCH') && request?.plane === 'management'
    const keepsBody = isWrite && request.hasParsedBody && (http.body?.length ?? 0) <= MAX_LOGGED_BODY_BYTES
    this.requests.add({
      sequence,
      timeMs: this.core.clock.now(),
      method: http.method,
      url: http.origin + http.url,
      status: result.drop ? 0 : result.status,
      durationMs: Math.round((performance.now() - startedAt) * 100) / 100,
      subscription: request?.id?.subscription,
      resourceId: request?.id?.id,
      type,
      scenarios: interception?.fired ?? [],
      failure: failure ?? cloud?.asyncRefusal,
      assumed: cloud?.assumed.length ? cloud.assumed : undefined,
      notModelled: cloud?.notModelled.length ? cloud.notModelled : undefined,
      sentText: keepsBody ? http.body?.toString() : undefined,
      secretPaths: keepsBody && type ? this.core.types.get(type).secrets : undefined,
    })
  }
}
