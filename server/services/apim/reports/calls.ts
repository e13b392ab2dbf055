// The calls that each service's gateway has served. They last as long as the process, like its counters and caches.
import type { Cloud } from '../../../arm/door.ts'
import { BoundedLog } from '../../../common/bounded-log.ts'

/** Its IDs are whole ones, and its times are in milliseconds. */
export interface ServedCall {
  readonly timeMs: number
  readonly requestId: string
  readonly apiId: string
  readonly operationId: string | undefined
  readonly productId: string | undefined
  readonly subscriptionId: string | undefined
  readonly userId: string | undefined
  readonly method: string
  /** With its secrets masked. */
  readonly url: string
  readonly ipAddress: string
  readonly responseCode: number
  readonly backendResponseCode: number | undefined
  readonly requestSize: number
  readonly responseSize: number
  readonly cache: 'none' | 'hit' | 'miss'
  readonly apiTime: number
  readonly serviceTime: number | undefined
}

const MAX_CALLS = 10_000
const MAX_URL_CHARACTERS = 4_000_000

export function callsOf(cloud: Cloud, serviceId: string): BoundedLog<ServedCall> {
  return cloud.memoryOf(serviceId, 'calls', () => new BoundedLog<ServedCall>(MAX_CALLS, MAX_URL_CHARACTERS))
}
