import { formatGuid } from './digest.ts'

const FRACTION_BYTES = 6

/** Made-up values in their usual forms. They follow from the seed, so none may protect anything real. */
export class RandomSource {
  constructor(readonly bytes: (length: number) => Buffer) {}

  guid(): string {
    const bytes = this.bytes(17)
    return formatGuid(bytes, 4, 8 + (bytes.readUInt8(16) % 4))
  }

  hex(digits: number): string {
    return this.bytes(digits).toString('hex').slice(0, digits)
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.bytes(FRACTION_BYTES).readUIntBE(0, FRACTION_BYTES) / 256 ** FRACTION_BYTES
  }
}
