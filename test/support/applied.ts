import { appendFileSync } from 'node:fs'
import type { Test } from 'tap'

/** When the test ends, and only if it passed, adds the types to the file that FAUXZURE_TEST_APPLIED names. */
export function reportApplied(t: Test, types: ReadonlySet<string>): void {
  const path = process.env.FAUXZURE_TEST_APPLIED
  if (!path) return
  t.teardown(() => {
    if (t.passing()) appendFileSync(path, [...types].map((type) => `${type}\n`).join(''))
  })
}
