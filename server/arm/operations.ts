import type { Clock } from '../common/clock.ts'
import type { JsonObject } from '../common/json.ts'
import type { Cloud } from './cloud.ts'
import type { Action, Polling } from './conventions.ts'
import { ArmError, errorBody } from './errors.ts'
import { isWithin, type ResourceId, same } from './ids.ts'
import type { Randomness } from './randomness.ts'
import type { Resource } from './service.ts'
import type { Store, Table } from './store/store.ts'

/** How an accepted write or action will be answered and will end. Scenarios change it. */
export interface OperationPlan {
  readonly id: ResourceId
  /** Undefined for a POST action. */
  readonly action: Action | undefined
  /** As the write stored it, or as it is before a delete. */
  readonly resource: Resource | undefined
  /** Of the first answer. */
  status: number
  polling: Polling
  /** On the emulator's clock. `Infinity` lasts until `Operations.finish`. */
  durationMs: number
  /** Makes the operation fail. A written resource then stays, in the state `Failed`. */
  error?: ArmError | undefined
  /** Without `Retry-After`, clients wait between polls as long as they see fit. */
  sendsRetryAfter: boolean
}

export interface Operation {
  readonly id: string
  readonly resourceId?: string
  readonly action?: Action | undefined
  readonly isFinished: boolean
  /** Missing while the end is not known. */
  readonly endsAt?: number | undefined
  readonly error?: { readonly status: number; readonly body: JsonObject } | undefined
  readonly result?: unknown
  readonly sendsRetryAfter: boolean
}

/** Marks an operation that succeeded at once. It needs no row, and so can be polled at any later time. */
const INSTANT_PREFIX = '00000000'
const MAX_FINISHED = 2000

function storedError(error: ArmError | undefined): Operation['error'] {
  return error && { status: error.status, body: errorBody(error) }
}

/** Long-running operations. They are stored, so they go on after a restart. */
export class Operations {
  private readonly table: Table<Operation>
  private readonly running = new Map<string, Operation>()
  private readonly finishedKeys = new Set<string>()

  constructor(
    store: Store,
    private readonly clock: Clock,
    private readonly randomness: Randomness,
  ) {
    this.table = store.table('operations')
    store.watch<Operation>('operations', ({ key, after }) => {
      this.running.delete(key)
      this.finishedKeys.delete(key)
      if (after?.isFinished) this.finishedKeys.add(key)
      else if (after) this.running.set(key, after)
    })
  }

  /** Returns the new operation's ID. `isRefused` marks a failure in which nothing was written. */
  start(plan: OperationPlan, result?: unknown, isRefused = false): string {
    const isInstant = plan.durationMs === 0 && !plan.error && result === undefined
    const id = this.randomness.about(`operation ${plan.id.key}`).guid()
    if (isInstant) return INSTANT_PREFIX + id.slice(INSTANT_PREFIX.length)
    this.save({
      id,
      resourceId: plan.id.id,
      action: plan.action,
      isFinished: isRefused,
      endsAt: Number.isFinite(plan.durationMs) ? this.clock.now() + plan.durationMs : undefined,
      error: storedError(plan.error),
      result,
      sendsRetryAfter: plan.sendsRetryAfter,
    })
    return id
  }

  get(id: string): Operation | undefined {
    return id.startsWith(INSTANT_PREFIX) ? { id, isFinished: true, sendsRetryAfter: true } : this.table.get(id)
  }

  /** Oldest first. */
  unfinished(): Operation[] {
    return [...this.running.values()]
  }

  /** An unfinished operation on this resource or, failing that, on something below it. Groups count only their own. */
  unfinishedOn(id: string): Operation | undefined {
    if (this.running.size === 0) return undefined
    const all = this.unfinished()
    const own = all.findLast(({ resourceId }) => same(resourceId, id))
    return own ?? (/\/providers\//i.test(id) ? all.find(({ resourceId = '' }) => isWithin(resourceId, id)) : undefined)
  }

  /** Ends an operation now, in failure if an error is given, and leaves its resource as it is. */
  finish(id: string, error?: ArmError): void {
    const operation = this.running.get(id)
    if (!operation) return
    this.save({ ...operation, isFinished: true, error: storedError(error) ?? operation.error })
    this.clock.wake()
  }

  /** Ends the operations whose time has come. Called before each request, so no timer is needed. */
  settleDue(cloud: Cloud): void {
    for (const operation of this.running.size > 0 ? this.unfinished() : []) {
      if (operation.endsAt === undefined || operation.endsAt > this.clock.now()) continue
      cloud.transaction(() => this.finish(operation.id, takeFinalStep(cloud, operation)))
    }
  }

  private save(operation: Operation): void {
    this.table.set(operation.id, operation)
    const [oldest] = this.finishedKeys
    if (oldest !== undefined && this.finishedKeys.size > MAX_FINISHED) this.table.delete(oldest)
  }
}

/** A slow delete happens at its end, and may be refused by then. A failure leaves its mark on the resource. */
function takeFinalStep(cloud: Cloud, { resourceId, action, error }: Operation): ArmError | undefined {
  if (resourceId === undefined || action === undefined) return undefined
  if (error) {
    cloud.update(resourceId, ({ properties }) => {
      if ('provisioningState' in properties) properties.provisioningState = 'Failed'
    })
  } else if (action === 'remove') {
    try {
      cloud.remove(resourceId)
    } catch (refusal) {
      if (refusal instanceof ArmError) return refusal
      throw refusal
    }
  }
  return undefined
}
