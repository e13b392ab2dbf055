import type { Cloud, Write } from '../../arm/door.ts'

/** A random key in base64, as Azure's services hand them out. */
export function newAccessKey(cloud: Cloud, bytes: 32 | 64): string {
  return cloud.random.bytes(bytes).toString('base64')
}

export interface KeyPair {
  primaryKey: string
  secondaryKey: string
}

/** A `shape` hook that gives a resource two keys, in its hidden state. */
export function keepKeyPair(bytes: 32 | 64): (write: Write<unknown>) => void {
  return ({ cloud, hidden }: Write<unknown>): void => {
    hidden.primaryKey ??= newAccessKey(cloud, bytes)
    hidden.secondaryKey ??= newAccessKey(cloud, bytes)
  }
}
