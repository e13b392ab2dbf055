import { type Conventions, extendType, type RegisteredBehaviour } from '../../../arm/door.ts'
import { stampSystemData } from '../../shared/system-data.ts'
import { QUOTED_ETAG } from '../plain-conventions.ts'

/** Network managers and security perimeters finish most writes within the request. */
export const IMMEDIATE: Partial<Conventions> = {
  etag: QUOTED_ETAG,
  statuses: { create: 200, remove: 200 },
  answersBusy: false,
  page: (value: unknown[], nextLink: string | undefined): object => ({ nextLink: nextLink ?? '', value }),
}

/** For a child of theirs that keeps the statuses and the polling of its specification. */
export const AS_SPECIFIED: Partial<Conventions> = { statuses: {} }

export function withSystemData(type: string): RegisteredBehaviour {
  return extendType({ type, shape: stampSystemData })
}
