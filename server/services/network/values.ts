// Tests on the values that a request gives.
import { same } from '../../arm/door.ts'

export function isOneOf(value: string | undefined, choices: readonly string[]): boolean {
  return choices.some((choice) => same(choice, value))
}

export function isBetween(value: unknown, least: number, most: number): boolean {
  return Number.isInteger(Number(value)) && Number(value) >= least && Number(value) <= most
}
