import type { Clock } from '../common/clock.ts'
import { UserError } from '../common/user-error.ts'

const YEAR_MS = 365 * 24 * 3600 * 1000

/** For making what stands for resources that exist already. */
export const BEFORE_ALL_RETIREMENTS = '2010-01-01'

/** Throws a `UserError` for anything but a real day in the form 2025-03-31. */
export function startOfDay(date: string): number {
  const timeMs = /^\d{4}-\d\d-\d\d$/.test(date) ? Date.parse(date) : Number.NaN
  // `Date.parse` takes 30 February for a day in March.
  if (!Number.isNaN(timeMs) && new Date(timeMs).toISOString().startsWith(date)) return timeMs
  throw new UserError(`The date must be a day such as 2025-03-31, not ${JSON.stringify(date)}.`)
}

/**
 * The day that decides what Azure has retired. It moves with the clock, from today or from a chosen day. The clock
 * itself stays, since the tokens and certificates that clients make are dated now.
 */
export class Calendar {
  private readonly offsetMs: number

  constructor(
    private readonly clock: Clock,
    date?: string,
  ) {
    this.offsetMs = date === undefined ? 0 : startOfDay(date) - (clock.now() - clock.advancedMs)
  }

  hasReached(date: string): boolean {
    return this.msUntil(date) <= 0
  }

  isInComingYear(date: string): boolean {
    return !this.hasReached(date) && this.msUntil(date) <= YEAR_MS
  }

  private msUntil(date: string): number {
    return Date.parse(date) - (this.clock.now() + this.offsetMs)
  }
}
