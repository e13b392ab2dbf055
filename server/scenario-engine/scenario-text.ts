import { isUtf8 } from 'node:buffer'
import { readFile, stat } from 'node:fs/promises'
import { UserError } from '../common/user-error.ts'

const MAX_BYTES = 256 * 1024

export function checkSize(bytes: number, source: string): void {
  if (bytes > MAX_BYTES)
    throw new UserError(`${source} is larger than ${MAX_BYTES / 1024} KB, the limit for scenarios.`)
}

export function decodeScenarios(bytes: Buffer, source: string): string {
  checkSize(bytes.length, source)
  if (!isUtf8(bytes)) throw new UserError(`${source} is not UTF-8. Save it in that encoding.`)
  return new TextDecoder().decode(bytes)
}

export async function readScenarioFile(path: string): Promise<string> {
  try {
    checkSize((await stat(path)).size, path)
    return decodeScenarios(await readFile(path), path)
  } catch (error) {
    if (error instanceof UserError) throw error
    throw new UserError(`Cannot read the scenario file ${path}: ${(error as Error).message}.`)
  }
}
