export class ClockStopped extends Error {}

/** The emulator's time: real time, plus however far it has been advanced. */
export class Clock {
  private offsetMs = 0
  private isStopped = false
  private readonly sleepers = new Set<() => void>()

  constructor(private readonly realNow: () => number = Date.now) {}

  get advancedMs(): number {
    return this.offsetMs
  }

  now(): number {
    return this.realNow() + this.offsetMs
  }

  isoNow(): string {
    return new Date(this.now()).toISOString()
  }

  advance(milliseconds: number): void {
    this.offsetMs += milliseconds
    this.wake()
  }

  /** Ends every `nap` now. */
  wake(): void {
    for (const wake of [...this.sleepers]) wake()
  }

  /** Ends every wait with an error, now and from now on, so that none outlives the emulator. */
  stop(): void {
    this.isStopped = true
    this.wake()
  }

  /** Waits until this much has passed on this clock. */
  async sleep(milliseconds: number): Promise<void> {
    for (const end = this.now() + milliseconds; this.now() < end;) await this.nap(end - this.now())
  }

  /** Waits for at most this much real time, and less if the clock is advanced or woken. */
  nap(milliseconds: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        clearTimeout(timer)
        this.sleepers.delete(wake)
        if (this.isStopped) reject(new ClockStopped('The emulator has stopped.'))
        else resolve()
      }
      const timer = setTimeout(wake, this.isStopped ? 0 : Math.min(milliseconds, 2 ** 31 - 1))
      this.sleepers.add(wake)
    })
  }
}
