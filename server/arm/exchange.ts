import type { Cloud } from './cloud.ts'
import type { ArmError } from './errors.ts'
import type { OperationPlan } from './operations.ts'
import type { ArmRequest } from './request.ts'
import type { Write } from './service.ts'

/** Where scenarios reach into a write. Services never see it. */
export interface Interceptor {
  onWrite(write: Write): void
  onOperation(plan: OperationPlan, cloud: Cloud): void
}

/** What the engine notes on the way, for the answer and the log. */
export class Notes {
  /** What the request could not know, and took to exist. */
  readonly assumed = new Set<string>()
  /** What it wrote that Azure will stop creating within a year. */
  readonly retiring = new Set<string>()
  /** Types that it stored or read without a model of their behaviour. */
  readonly notModelled = new Set<string>()
  /** A refusal that the client will see only when it polls. */
  laterFailure: ArmError | undefined
  /** A slow operation that the client does not poll, so that the answer itself waits for it. */
  awaitedOperation: string | undefined
}

/** One request on its way through the engine. */
export interface Exchange {
  readonly request: ArmRequest
  readonly interceptor: Interceptor
  readonly notes: Notes
  /** Names the request in the change log, also for a transaction that begins after the handler has awaited something. */
  attribute<Result>(work: () => Result): Result
}
