import { type Answer, answer } from '../common/http.ts'
import { isObject, type JsonObject } from '../common/json.ts'
import type { Action, Polling } from './conventions.ts'
import type { EngineCloud } from './engine-cloud.ts'
import { ArmError } from './errors.ts'
import { requireAncestors, requireResource } from './existence.ts'
import type { ResourceId } from './ids.ts'
import type { OperationPlan } from './operations.ts'
import { pollingHeaders } from './polling.ts'
import type { ArmRequest } from './request.ts'
import type { ResourceType } from './resource-type.ts'
import { etagOf } from './versions.ts'
import { writeResource } from './write.ts'

const VERB_OF = { create: 'PUT', update: 'PUT', patch: 'PATCH', remove: 'DELETE' } as const

function statusOf({ entry, conventions }: ResourceType, action: Action): number {
  const allowed = entry?.verbs[VERB_OF[action]]
  const own = conventions.statuses[action]
  if (own) return own
  // Of an unknown type, 200 is the one status that every client accepts.
  if (!allowed) return 200
  if (allowed === 'async') return { create: 201, update: 200, patch: 200, remove: 202 }[action]
  return [action === 'create' ? 201 : 200, 200, 201, 204].find((status) => allowed.includes(status)) ?? 200
}

function pollingOf(type: ResourceType, action: Action, status: number): Polling {
  const own = type.conventions.polling[action]
  if (own) return own
  if (status === 202) return 'both'
  // A client that expects to poll sleeps for 10 s unless it is told where to.
  const allowed = type.entry?.verbs[VERB_OF[action]]
  return action !== 'remove' && (allowed === 'async' || !type.entry) ? 'asyncOperation' : 'none'
}

function bareTag(etag: string): string {
  return etag.trim().replace(/^W\/|"/g, '')
}

/** GET, HEAD, PUT, PATCH and DELETE of one resource, and the answer to a long-running action, for every type. */
export class Verbs {
  private readonly type: ResourceType

  constructor(
    private readonly cloud: EngineCloud,
    private readonly request: ArmRequest,
    private readonly id: ResourceId,
  ) {
    this.type = cloud.core.types.get(id.type)
  }

  read(): Answer {
    requireResource(this.cloud, this.id)
    return this.withEtag(answer(200, this.cloud.view(this.id.key)))
  }

  write(method: 'PUT' | 'PATCH', body: JsonObject): Answer {
    const { cloud, id } = this
    const action = method === 'PATCH' ? 'patch' : cloud.get(id.key) ? 'update' : 'create'
    return this.acceptingAsyncRefusals(action, () => {
      requireAncestors(cloud, id, 'write')
      this.checkPreconditions()
      writeResource(cloud, id, { method, body })
      const plan = this.plan(action)
      // An answer that is not polled is sent when the work has ended, and so shows the finished resource.
      const finished = plan.polling === 'none' ? cloud.view(id.key) : undefined
      const result = this.begin(plan)
      const view = finished ?? cloud.view(id.key)
      const showsBusy = this.type.conventions.answersBusy && 'azure-asyncoperation' in result.headers
      if (showsBusy && isObject(view?.properties) && 'provisioningState' in view.properties) {
        view.properties.provisioningState = this.type.conventions.busyStates[action]
      }
      return this.withEtag({ ...result, body: result.status === 204 ? undefined : view })
    })
  }

  remove(): Answer {
    const { cloud, id } = this
    requireAncestors(cloud, id, 'delete')
    if (!cloud.get(id.key)) {
      const status = this.type.conventions.statuses.removeMissing ?? 204
      if (status === 404) requireResource(cloud, id, 'delete')
      return answer(status)
    }
    return this.acceptingAsyncRefusals('remove', () => {
      this.checkPreconditions()
      const plan = this.plan('remove')
      if (plan.durationMs > 0 || plan.error) cloud.rehearse(() => cloud.remove(id.key))
      else cloud.remove(id.key)
      return this.begin(plan)
    })
  }

  accepted(result?: object | string): Answer {
    return this.begin(this.plan(undefined), result)
  }

  private ordinaryPlan(action: Action | undefined): OperationPlan {
    const status = action ? statusOf(this.type, action) : 202
    const polling = action ? pollingOf(this.type, action, status) : 'location'
    const resource = this.cloud.get(this.id.key)
    const plan = { id: this.id, action, resource, status, polling, durationMs: 0, sendsRetryAfter: true }
    for (const behaviour of this.type.behaviours) behaviour.planOperation?.(plan, this.request)
    return plan
  }

  private plan(action: Action | undefined): OperationPlan {
    const plan = this.ordinaryPlan(action)
    this.cloud.exchange?.interceptor.onOperation(plan, this.cloud)
    // An operation that is not polled can only fail in its own answer.
    if (plan.error && plan.polling === 'none') throw plan.error
    return plan
  }

  private begin(plan: OperationPlan, result?: unknown, isRefused = false): Answer {
    const operationId = this.cloud.core.operations.start(plan, result, isRefused)
    const notes = this.cloud.exchange?.notes
    if (notes && plan.polling === 'none' && plan.durationMs > 0) notes.awaitedOperation = operationId
    return answer(
      plan.status,
      undefined,
      plan.polling === 'none' ? {} : pollingHeaders(this.request, plan, operationId),
    )
  }

  private acceptingAsyncRefusals(action: Action, work: () => Answer): Answer {
    try {
      return this.cloud.transaction(work)
    } catch (error) {
      const plan = this.ordinaryPlan(action)
      if (!(error instanceof ArmError && error.extras.async) || plan.polling === 'none') throw error
      this.cloud.noteLaterFailure(error)
      const body = {
        id: this.id.id,
        name: this.id.name,
        properties: { provisioningState: this.type.conventions.busyStates[action] },
      }
      return { ...this.begin({ ...plan, error }, undefined, true), body: plan.status === 202 ? undefined : body }
    }
  }

  private checkPreconditions(): void {
    const { conventions } = this.type
    const ifMatch = this.request.header('if-match')
    const ifNoneMatch = this.request.header('if-none-match')
    if (!conventions.etag || (!ifMatch && !ifNoneMatch)) return
    const current = etagOf(this.cloud, this.id)
    const matches = (header: string): boolean =>
      current !== undefined && header.split(',').some((tag) => ['*', bareTag(current)].includes(bareTag(tag)))
    // Clients send `If-Match: *` to mean "whatever is there", also on creation.
    if (ifMatch && bareTag(ifMatch) !== '*' && !matches(ifMatch))
      throw conventions.preconditionFailed(this.id, 'if-match')
    if (ifNoneMatch && matches(ifNoneMatch)) throw conventions.preconditionFailed(this.id, 'if-none-match')
  }

  private withEtag(result: Answer): Answer {
    const etag = etagOf(this.cloud, this.id)
    if (etag) result.headers.etag = etag
    return result
  }
}
