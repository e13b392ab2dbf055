const CHARACTERS_PER_VALUE = 16
/** An object or a list takes far more memory than what it holds. */
const VALUES_PER_COLLECTION = 5
const LARGEST_INDEXED_KEY = 5000

/** V8 keeps keys such as `404` in an array, with an empty slot for each smaller number. They are listed first. */
function slotsOf(object: object): number {
  let slots = 0
  for (const key in object) {
    if (!(Number(key) <= LARGEST_INDEXED_KEY)) break
    slots = Math.max(slots, Number(key))
  }
  return slots
}

function weightOf(value: unknown, { slotsPerValue = 8 }: Limits): number {
  if (typeof value === 'string') return 1 + Math.floor(value.length / CHARACTERS_PER_VALUE)
  if (typeof value !== 'object' || value === null) return 1
  return VALUES_PER_COLLECTION + (Array.isArray(value) ? 0 : Math.floor(slotsOf(value) / slotsPerValue))
}

export interface Limits {
  readonly maxDepth: number
  readonly maxValues: number
  /** Fewer for data that will be stored, and so copied. */
  readonly slotsPerValue?: number
  /** The error for data that is past a limit. `excess` continues "The document ...". */
  refusal(excess: string): Error
}

export function tooDeep({ maxDepth, refusal }: Limits): Error {
  return refusal(`is nested more than ${maxDepth} deep`)
}

/** Aliases and references share their values until they are stored, so they are counted as they would be expanded. */
export class SizeLimit {
  count = 0

  constructor(private readonly limits: Limits) {}

  /** Counts a value without what it holds, and gives it back. */
  add<Value>(value: Value): Value {
    const { maxValues, refusal } = this.limits
    this.count += weightOf(value, this.limits)
    if (this.count > maxValues) throw refusal(`expands to more than ${maxValues} values`)
    return value
  }

  /** Counts a value with all the keys and values in it, and gives it back. */
  admit<Value>(value: Value, depth = 1): Value {
    this.add(value)
    if (typeof value !== 'object' || value === null) return value
    if (depth > this.limits.maxDepth) throw tooDeep(this.limits)
    if (Array.isArray(value)) for (const item of value) this.admit(item, depth + 1)
    else this.admitFields(value as Record<string, unknown>, depth)
    return value
  }

  private admitFields(fields: Record<string, unknown>, depth: number): void {
    for (const key in fields) {
      if (fields[key] === undefined) continue
      this.add(key)
      this.admit(fields[key], depth + 1)
    }
  }
}
