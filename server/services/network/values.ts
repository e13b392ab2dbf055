// Tests on the values that a request gives.
import { same } from '../../arm/door.ts'

export function isOneOf(value: string | undefined, choices: readonly string[]): boolean {
  return choices.some((choice) => same(choice, value))
}

export function isBetween(value: unknown, least: number, most: number): boolean {
  return Number.isInteger(Number(value)) && Number(value) >= least && Number(value) <= most
}

/** Whether a tier is lower than before. `tiers` runs from the lowest up. */
export function isDowngrade(tiers: readonly string[], before: string | undefined, after: string | undefined): boolean {
  const [from, to] = [before, after].map((tier) => tiers.findIndex((known) => same(known, tier))) as [number, number]
  return to >= 0 && to < from
}
