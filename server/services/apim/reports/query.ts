// What a request for a report asks for. Its `$filter` is about calls, and not about the rows of the answer.

import { type Cloud, lastSegment, same } from '../../../arm/door.ts'
import { valueAt } from '../../../common/json.ts'
import { refuseInvalid } from '../validation.ts'

export interface ReportFilter {
  holdsAt(timeMs: number): boolean
  /** A field that the record lacks counts against it only if it is a call. */
  fits(record: object, isCall: boolean): boolean
}

const TIME_BOUND = /^timestamp (ge|le) (?:datetime)?'?([\dT:.-]+)(Z|[+-]\d\d:\d\d)?'?$/i
const EQUALITY = /^(apiId|operationId|productId|subscriptionId|userId|apiRegion) eq '([^']*)'$/
const DURATION = /^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/
const QUARTER_HOUR_MS = 15 * 60_000

/** Reads conditions that are joined by `and`. An ID may be given as a path or as a name. */
export function filterOf(cloud: Cloud): ReportFilter {
  const bounds = { ge: Number.NEGATIVE_INFINITY, le: Number.POSITIVE_INFINITY }
  const wanted: { field: string; name: string }[] = []
  const text = cloud.request
    ?.parameter('$filter')
    ?.replace(/[()\s]+/g, ' ')
    .trim()
  for (const condition of text ? text.split(/ and /i) : []) {
    const [, bound = '', time = '', zone = 'Z'] = TIME_BOUND.exec(condition) ?? []
    const [, field, value = ''] = EQUALITY.exec(condition) ?? []
    const timeMs = Date.parse(time.includes('T') ? time + zone : time)
    if (field) wanted.push({ field, name: lastSegment(value) })
    else if (!Number.isNaN(timeMs)) bounds[same(bound, 'ge') ? 'ge' : 'le'] = timeMs
    else refuseInvalid(cloud, '$filter', `A report cannot be filtered by: ${condition}`)
  }
  return {
    holdsAt: (timeMs: number): boolean => timeMs >= bounds.ge && timeMs <= bounds.le,
    fits: (record: object, isCall: boolean): boolean =>
      wanted.every(({ field, name }) => {
        const own = valueAt(record, field)
        return own === undefined ? !isCall : same(lastSegment(String(own)), name)
      }),
  }
}

export function intervalOf(cloud: Cloud): { interval: string; intervalMs: number } {
  const interval = cloud.request?.parameter('interval') ?? ''
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = DURATION.exec(interval) ?? []
  const intervalMs = (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000
  if (intervalMs > 0 && intervalMs % QUARTER_HOUR_MS === 0) return { interval, intervalMs }
  refuseInvalid(cloud, 'interval', 'The interval must be a multiple of 15 minutes, such as PT15M.')
  return { interval: 'PT15M', intervalMs: QUARTER_HOUR_MS }
}

/** The rows in the order of `$orderby`, such as `callCountTotal desc`. */
export function inAskedOrder(cloud: Cloud, rows: readonly object[]): object[] {
  const [asked = '', direction] = (cloud.request?.parameter('$orderby') ?? '').trim().split(/\s+/)
  const field = asked === 'displayName' ? 'name' : asked
  const sign = same(direction, 'desc') ? -1 : 1
  return rows.toSorted((first, second) => {
    const [left, right] = [valueAt(first, field) ?? '', valueAt(second, field) ?? '']
    return sign * (Number(left > right) - Number(left < right))
  })
}
