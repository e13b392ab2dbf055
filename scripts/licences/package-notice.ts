import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../../server/package-files.ts'

export interface Manifest {
  name: string
  version: string
  license?: string
  licenses?: { type: string }[]
  author?: string | { name: string }
  devDependencies?: Record<string, string>
}

/** What must go with a copy of a library. */
export interface Notice {
  readonly title: string
  readonly text: string
}

const LICENCE_FILE = /^(MIT-)?(licen[cs]e|copying)\b(?!.*\.[cm]?[jt]s$)/i
const NOTICE_FILE = /^(copyright)?notice(\.txt|\.md)?$/i
const COMMENT = /\/\*[\s\S]*?\*\/|(?:^\/\/.*\n)+/gm
const README_SECTION = /^(?:#+ *licen[cs]e.*|licen[cs]e\n[-=]+)\n([\s\S]*?)(?=^#|(?![\s\S]))/im
const RULE = '='.repeat(80)

export function readTrimmed(...path: string[]): string {
  return readFileSync(join(...path), 'utf8')
    .replaceAll('\r\n', '\n')
    .trim()
}

export function manifestOf(folder: string): Manifest {
  return JSON.parse(readTrimmed(folder, 'package.json'))
}

function textsIn(folder: string, name: RegExp): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && name.test(file.name))
  return files.map((file) => readTrimmed(folder, file.name))
}

function standardText(id: string, library: string): string {
  const path = packagePath(`scripts/licences/texts/${id}.txt`)
  if (!existsSync(path)) throw new Error(`${library} has no licence file. Add SPDX's text of ${id} as ${path}.`)
  return `The text of ${id}:\n\n${readTrimmed(path)}`
}

/** What a package without a licence file says elsewhere, then the text of each licence that it names. */
function piecedTogether(folder: string, sources: readonly string[]): string[] {
  const { name, author, licenses = [], license = licenses.map(({ type }) => type).join(' OR ') } = manifestOf(folder)
  const ids = license.split(/[\s()]+/).filter((word) => !/^(AND|OR|)$/.test(word))
  if (ids.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`)
  const comments = sources.flatMap((file) => readTrimmed(file).match(COMMENT) ?? [])
  return [
    `Licence: ${license}`,
    ...(author ? [`Author: ${typeof author === 'string' ? author : author.name}`] : []),
    ...textsIn(folder, /^readme/i).flatMap((text) => README_SECTION.exec(text)?.[1]?.trim() || []),
    ...new Set(comments.filter((comment) => /copyright|©/i.test(comment)).map((comment) => comment.trim())),
    ...ids.map((id) => standardText(id, name)),
  ]
}

/** The terms of the package in a folder. `sources` are those of its files that are shipped. Throws if it has none. */
export function termsOf(folder: string, sources: readonly string[] = []): string {
  const own = textsIn(folder, LICENCE_FILE)
  return [...(own.length > 0 ? own : piecedTogether(folder, sources)), ...textsIn(folder, NOTICE_FILE)].join('\n\n')
}

/** Libraries with the very same text share one copy of it. */
export function formatNotices(notices: readonly Notice[]): string {
  const titlesByText = new Map<string, Set<string>>()
  for (const { title, text } of notices)
    titlesByText.set(text, (titlesByText.get(text) ?? new Set<string>()).add(title))
  return [...titlesByText].map(([text, titles]) => `${[RULE, ...titles, RULE].join('\n')}\n\n${text}\n`).join('\n')
}
