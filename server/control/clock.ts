import { UserError } from '../common/user-error.ts'
import type { Engine } from '../engine/engine.ts'

export interface ClockReading {
  now: string
  advancedSeconds: number
}

/** Later times no longer have a four-digit year. */
const END_OF_TIME_MS = Date.UTC(9000, 0)

export function readClock({ clock }: Engine): ClockReading {
  return { now: clock.isoNow(), advancedSeconds: clock.advancedMs / 1000 }
}

export async function advanceClock(engine: Engine, seconds: unknown): Promise<ClockReading> {
  if (typeof seconds !== 'number' || !(seconds >= 0) || engine.clock.now() + seconds * 1000 > END_OF_TIME_MS) {
    throw new UserError('seconds must be a number from 0 up that stays before the year 9000, as in {"seconds": 60}.')
  }
  const { cloud } = engine
  engine.advanceClock(seconds * 1000)
  cloud.core.operations.settleDue(cloud)
  await cloud.core.store.flush()
  return readClock(engine)
}
