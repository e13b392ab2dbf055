import { sensitiveValue } from '../terraform/plan.ts'

/** "1 resource", "2 resources". */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
}

/** The seconds since a reading of `performance.now()`, to a tenth. */
export function secondsSince(started: number): number {
  return Math.round((performance.now() - started) / 100) / 10
}

/** Secrets are masked before a value is cut short, because half of one would no longer be recognised. */
export function showValue(value: unknown, mask: (text: string) => string): string {
  if (value === sensitiveValue) return value
  const text =
    value == null || value === ''
      ? 'nothing'
      : mask(JSON.stringify(value)).replace(/"\/subscriptions\/[^/"]+(?=\/)/g, '"…')
  return text.length > 240 ? `${text.slice(0, 100)}…${text.slice(-140)}` : text
}
