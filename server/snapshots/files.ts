import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { UserError, unknownName } from '../common/user-error.ts'
import { packagePath } from '../package-files.ts'
import { readJson } from '../system/files.ts'
import { checkSnapshotText } from './text.ts'

export function fixtureNames(): string[] {
  return readdirSync(packagePath('data/fixtures')).map((file) => basename(file, '.json'))
}

/** Reads a snapshot's file, or the ready fixture of that name, such as `hub-network`. */
export function readSnapshot(source: string): unknown {
  const content =
    readJson(source, checkSnapshotText) ??
    (fixtureNames().includes(source) ? readJson(packagePath(`data/fixtures/${source}.json`)) : undefined)
  if (content !== undefined) return content
  throw /[./\\]/.test(source)
    ? new UserError(`${source} is missing or empty.`)
    : unknownName('fixture', source, fixtureNames())
}
