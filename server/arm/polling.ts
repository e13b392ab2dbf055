import { type Answer, answer, ok } from '../common/http.ts'
import type { EngineCloud } from './engine-cloud.ts'
import { ArmError } from './errors.ts'
import { parseId } from './ids.ts'
import type { Operation, OperationPlan } from './operations.ts'
import type { ArmRequest } from './request.ts'

/** Newer providers poll in a tight loop, so an unfinished poll is held, and answered as soon as the work ends. */
const HOLD_MS = 1000
/** Where the client's own wait is the point, a poll must be able to find the work unfinished. */
const SHORT_HOLD_MS = 100
const POLL_PATH =
  /^\/+subscriptions\/[^/]+\/providers\/[^/]+\/locations\/[^/]+\/(operations|operationResults)\/([^/]+)$/i
const NO_SUBSCRIPTION = '00000000-0000-0000-0000-000000000000'

/** The headers that tell a client where to poll. `Retry-After: 0` keeps every provider version from sleeping. */
export function pollingHeaders(request: ArmRequest, plan: OperationPlan, operationId: string): Record<string, string> {
  const { id, polling, action } = plan
  const version = `api-version=${encodeURIComponent(request.apiVersion.text)}`
  const scope = `/subscriptions/${id.subscription ?? NO_SUBSCRIPTION}/providers/${id.namespace}`
  const base = request.origin + encodeURI(`${scope}/locations/${plan.resource?.location ?? 'global'}`.toWellFormed())
  const headers: Record<string, string> = plan.sendsRetryAfter ? { 'retry-after': '0' } : {}
  if (polling === 'asyncOperation' || polling === 'both') {
    headers['azure-asyncoperation'] = `${base}/operations/${operationId}?${version}`
  }
  if (polling === 'location' || polling === 'both') {
    // Its slashes stay as they are, since some clients escape a link's escapes again.
    const escaped = encodeURIComponent(id.id.toWellFormed()).replaceAll('%2F', '/')
    const subject = action ? `&${action === 'remove' ? 'removed' : 'written'}=${escaped}` : ''
    headers.location = `${base}/operationResults/${operationId}?${version}${subject}`
  }
  if (polling === 'self') {
    const [path] = request.http.url.split('?')
    headers.location = `${request.origin}${path}?${version}&asyncId=${operationId}&asyncCode=${action === 'create' ? 201 : 200}`
  }
  return headers
}

/** The ID of the operation that a request polls, if it is a poll. */
export function polledOperation(request: ArmRequest): string | undefined {
  if (request.method !== 'GET' || request.plane === 'data') return undefined
  return request.query.get('asyncId') ?? POLL_PATH.exec(request.path)?.[2]
}

/** The operation once it has ended, or as it is after a short wait. */
async function awaitOperation(cloud: EngineCloud, operationId: string): Promise<Operation> {
  const { operations, clock } = cloud.core
  const first = operations.get(operationId)
  if (first && !first.isFinished) {
    const remainingMs = (first.endsAt ?? Number.POSITIVE_INFINITY) - clock.now()
    await clock.nap(Math.min(remainingMs + 1, first.sendsRetryAfter ? HOLD_MS : SHORT_HOLD_MS))
    operations.settleDue(cloud)
  }
  // Providers take a 404 for "not yet", and would poll until their timeout.
  const forgotten = new ArmError(400, 'FauxzureUnknownOperation', `Fauxzure no longer holds operation ${operationId}.`)
  return operations.get(operationId) ?? Promise.reject(forgotten)
}

/** Waits as long as the operation lasts. */
export async function operationEnd(cloud: EngineCloud, operationId: string): Promise<Operation> {
  for (;;) {
    const operation = await awaitOperation(cloud, operationId)
    if (operation.isFinished) return operation
  }
}

function finalResult(cloud: EngineCloud, request: ArmRequest, { error, result }: Operation): Answer {
  if (error) return answer(error.status, { error: error.body })
  if (result !== undefined) return ok(JSON.stringify(result), { 'content-type': 'application/json; charset=utf-8' })
  const removed = parseId(request.query.get('removed') ?? '')
  if (removed) return answer(cloud.type(removed.type).conventions.removedStatus)
  const isSelf = request.query.has('asyncId')
  const view = cloud.view(isSelf ? request.id?.key : (request.query.get('written') ?? undefined))
  return answer(view && request.query.get('asyncCode') === '201' ? 201 : 200, view)
}

export async function answerPoll(cloud: EngineCloud, request: ArmRequest, operationId: string): Promise<Answer> {
  const operation = await awaitOperation(cloud, operationId)
  const { isFinished, error } = operation
  const headers: Record<string, string> = !isFinished && operation.sendsRetryAfter ? { 'retry-after': '0' } : {}
  if (POLL_PATH.exec(request.path)?.[1]?.toLowerCase() === 'operations') {
    if (!isFinished) return ok({ status: 'InProgress' }, headers)
    if (!error) return ok({ status: 'Succeeded' })
    return ok({ status: error.body.code === 'Canceled' ? 'Canceled' : 'Failed', error: error.body })
  }
  if (isFinished) return finalResult(cloud, request, operation)
  return answer(202, undefined, { ...headers, location: request.origin + request.http.url })
}
