import { createHash } from 'node:crypto'
import { createReadStream, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { readText, shortHash, writeText } from '../../system/files.ts'

async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 22 }), hash)
  return hash.digest('hex')
}

/**
 * The checksum of an unpacked provider as a lock file spells it: "h1:", and a hash of the hashes and names of its files.
 * It is remembered in the folder `records` for as long as no file changes.
 */
export async function packageChecksum(folder: string, records: string): Promise<string> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => ({ name, found: statSync(join(folder, name), { bigint: true }) }))
    .filter(({ found }) => found.isFile())
  const identity = files.map(({ name, found }) => [name, found.dev, found.ino, found.size, found.ctimeNs]).join()
  const record = join(records, shortHash(identity))
  const remembered = readText(record)
  if (remembered) return remembered

  const lines = await Promise.all(files.map(async ({ name }) => `${await sha256Of(join(folder, name))}  ${name}\n`))
  const checksum = `h1:${createHash('sha256').update(lines.join('')).digest('base64')}`
  writeText(record, checksum)
  return checksum
}
