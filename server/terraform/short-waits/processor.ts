/** Sleeps are divided by two to this power, which takes one instruction. */
export const SLEEP_SHIFT = 10
/** No sleep is shortened below this, so a loop that runs to its deadline sends at most 100 requests a second. */
export const SLEEP_FLOOR_NS = 10_000_000

export interface Call {
  offset: number
  target: number
}

/** The machine code of one kind of processor. All offsets count from the start of the program's code. */
export interface Processor {
  /** The function at which Go starts a Linux program. */
  entryFunction: string
  /** The direct calls of any of the targets, in the code of one whole function that starts at `start`. */
  findCalls(code: Buffer, start: number, targets: readonly number[]): Call[]
  encodeCall(call: Call): Buffer
  /**
   * Code to put at `offset`, which sets an argument to `max(duration >> SLEEP_SHIFT, min(duration, SLEEP_FLOOR_NS))`
   * and jumps to `target`. It leaves the stack alone, and uses the third argument's register as scratch.
   */
  encodeShortener(jump: Call, durationArgument: 0 | 1): Buffer
}
