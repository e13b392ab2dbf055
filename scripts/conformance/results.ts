import { writeFileSync } from 'node:fs'
import { packagePath } from '../../server/package-files.ts'
import { readJson } from '../../server/system/files.ts'

export interface ConformanceResult {
  passed: boolean
  provider: string
  /** The step that failed, and the gist of why. */
  step?: string
  cause?: string
}

const RESULTS_PATH = packagePath('scripts/conformance/results.json')

/** By the resource's full name. */
export function readResults(): Record<string, ConformanceResult> {
  return readJson(RESULTS_PATH) ?? {}
}

/** Records each result as it comes, so that a run which is cut short loses nothing. */
export function recordResult(name: string, result: ConformanceResult): void {
  const merged = Object.entries({ ...readResults(), [`azurerm_${name}`]: result })
  merged.sort(([first], [second]) => (first < second ? -1 : 1))
  writeFileSync(RESULTS_PATH, `${JSON.stringify(Object.fromEntries(merged), null, 2)}\n`)
}
