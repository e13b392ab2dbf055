import { MASK } from './secrets.ts'

/** Masking anything shorter would garble the text and hide nothing. */
const SHORTEST_SECRET = 4

/** The texts and numbers in a value, however deep. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** The ways in which a message, a URL or a provider may repeat a text. */
function spellingsOf(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1)
  const inGoJson = inJson.replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`)
  const inUrl = encodeURIComponent(Buffer.from(text).toString())
  const lines = text.split('\n').map((line) => line.trim())
  return [text, inJson, inGoJson, inUrl, text.replace(/\s+/g, ' ').trim(), text.toLowerCase(), ...lines]
}

/** Values that are known to be secret, so that they can be masked wherever a text repeats them. */
export class KnownSecrets {
  /** By their first letters and longest first, so that the cost follows the text and not the number of secrets. */
  private readonly byStart = new Map<string, string[]>()

  get isEmpty(): boolean {
    return this.byStart.size === 0
  }

  add(values: readonly string[]): void {
    for (const spelling of values.flatMap(spellingsOf).filter(({ length }) => length >= SHORTEST_SECRET)) {
      const start = spelling.slice(0, SHORTEST_SECRET)
      const alike = this.byStart.get(start) ?? []
      if (alike.includes(spelling)) continue
      this.byStart.set(
        start,
        [...alike, spelling].sort((a, b) => b.length - a.length),
      )
    }
  }

  values(): string[] {
    return [...this.byStart.values()].flat()
  }

  clear(): void {
    this.byStart.clear()
  }

  /** The secrets in a text, in order. They may overlap. */
  findIn(text: string): { at: number; secret: string }[] {
    const found: { at: number; secret: string }[] = []
    for (let at = 0; !this.isEmpty && at + SHORTEST_SECRET <= text.length; at++) {
      const secret = this.byStart.get(text.slice(at, at + SHORTEST_SECRET))?.find((each) => text.startsWith(each, at))
      if (secret) found.push({ at, secret })
    }
    return found
  }

  maskText(text: string): string {
    let [masked, done] = ['', 0]
    for (const { at, secret } of this.findIn(text)) {
      if (at >= done) masked += text.slice(done, at) + MASK
      done = Math.max(done, at + secret.length)
    }
    return masked + text.slice(done)
  }

  /** A copy with every text masked, but for the fields that programs switch on or look up by. */
  mask<Value>(value: Value, keptFields: ReadonlySet<string>): Value {
    if (typeof value === 'string') return this.maskText(value) as Value
    if (Array.isArray(value)) return value.map((item) => this.mask(item, keptFields)) as Value
    if (typeof value !== 'object' || value === null) return value
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, keptFields.has(key) ? item : this.mask(item, keptFields)]),
    ) as Value
  }
}
