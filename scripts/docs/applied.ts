import { readFileSync } from 'node:fs'
import { readInventory } from '../conformance/inventory.ts'

/** Committed, so that the coverage page can be made without running the tests. */
export const APPLIED_RECORD = 'scripts/docs/applied-resources.txt'

/** The covered resources that a file names, one on a line: the record, or what a run of the tests reported. */
export function readApplied(path: string): string[] {
  const names = new Set(readFileSync(path, 'utf8').split(/\r?\n/))
  return Object.keys(readInventory()).filter((name) => names.has(name))
}
