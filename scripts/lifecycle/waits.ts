/** Whether this is the long form of the tests, in which the providers run untouched. */
export const hasRealWaits: boolean = Boolean(process.env.FAUXZURE_TEST_REAL_WAITS)

/** When a command counts as hung. Real waits make the longest, for a custom IP prefix, take many minutes. */
export const commandLimitSeconds: number = hasRealWaits ? 2400 : 240
