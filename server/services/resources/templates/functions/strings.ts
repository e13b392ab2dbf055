import secureJson from 'secure-json-parse'
import { STORED_LIMITS } from '../../../../arm/door.ts'
import { formatNumber } from '../../../../common/dotnet-formats.ts'
import type { Json } from '../../../../common/json.ts'
import { SizeLimit } from '../../../../common/size-limit.ts'
import { type Arguments, asText, type FunctionTable } from '../arguments.ts'
import { checkSize } from '../budget.ts'
import { namedGuid, uniqueString } from './hashes.ts'

function parseJson(args: Arguments, text: string): Json {
  let value: Json
  try {
    value = secureJson.parse(text)
  } catch {
    throw args.problem('was given text that is not valid JSON')
  }
  const refusal = (excess: string): Error => args.problem(`was given JSON that ${excess}`)
  return new SizeLimit({ ...STORED_LIMITS, refusal }).admit(value)
}

function formatItem(args: Arguments, value: Json, style: string | undefined): string {
  if (!style || typeof value !== 'number') return asText(value)
  const text = formatNumber(value, style)
  if (text === undefined) throw args.problem(`was given the format '${style}', which Fauxzure does not implement`)
  return text
}

function format(args: Arguments): string {
  let size = 0
  return args.text(0).replace(/\{\{|\}\}|\{(\d+)(?::([^{}]*))?\}/g, (found, index?: string, style?: string) => {
    const text = index === undefined ? found.charAt(0) : formatItem(args, args.any(Number(index) + 1), style)
    size += text.length
    checkSize(size)
    return text
  })
}

function joinChecked(parts: string[], separator: string): string {
  checkSize(parts.length * separator.length)
  return parts.join(separator)
}

function split(args: Arguments): string[] {
  const delimiters = [args.sequence(1)].flat().map(asText).filter(Boolean)
  args.scope.budget.spend(delimiters.length * args.text(0).length)
  return delimiters.reduce((parts, delimiter) => parts.flatMap((part) => part.split(delimiter)), [args.text(0)])
}

function substring(args: Arguments): string {
  const text = args.text(0)
  const start = args.optional(1, args.integer) ?? 0
  const length = args.optional(2, args.integer) ?? text.length - start
  if (start < 0 || length < 0 || start + length > text.length) {
    throw args.problem('needs an index and a length that refer to a location within the string')
  }
  return text.slice(start, start + length)
}

function padLeft(args: Arguments): string {
  checkSize(args.integer(1))
  return asText(args.any(0)).padStart(args.integer(1), args.optional(2, args.text) ?? ' ')
}

function uri(args: Arguments): string {
  const base = args.text(0)
  const lastSlash = base.lastIndexOf('/')
  const isHostOnly = lastSlash <= base.indexOf('//') + 1
  return `${isHostOnly ? base : base.slice(0, lastSlash)}/${args.text(1).replace(/^\//, '')}`
}

function decodeComponent(args: Arguments): string {
  return new URLSearchParams(`value=${args.text(0).replace(/[+&]/g, encodeURIComponent)}`).get('value') ?? ''
}

const toBase64 = (text: string): string => Buffer.from(text).toString('base64')
const fromBase64 = (text: string): string => Buffer.from(text, 'base64').toString()

export const stringFunctions: FunctionTable = {
  base64: (args: Arguments): Json => toBase64(args.text(0)),
  base64ToJson: (args: Arguments): Json => parseJson(args, fromBase64(args.text(0))),
  base64ToString: (args: Arguments): Json => fromBase64(args.text(0)),
  dataUri: (args: Arguments): Json => `data:text/plain;charset=utf8;base64,${toBase64(asText(args.any(0)))}`,
  dataUriToString: (args: Arguments): Json => fromBase64(args.text(0).slice(args.text(0).indexOf(',') + 1)),
  endsWith: (args: Arguments): Json => args.text(0).toLowerCase().endsWith(args.text(1).toLowerCase()),
  format,
  guid: (args: Arguments): Json => namedGuid(args.all(args.text)),
  join: (args: Arguments): Json => joinChecked(args.array(0).map(asText), args.text(1)),
  json: (args: Arguments): Json => parseJson(args, args.text(0)),
  newGuid: (args: Arguments): Json => args.scope.context.cloud.random.guid(),
  padLeft,
  replace: (args: Arguments): Json => joinChecked(args.text(0).split(args.text(1)), args.text(2)),
  split,
  startsWith: (args: Arguments): Json => args.text(0).toLowerCase().startsWith(args.text(1).toLowerCase()),
  string: (args: Arguments): Json => asText(args.any(0)),
  substring,
  toLower: (args: Arguments): Json => args.text(0).toLowerCase(),
  toUpper: (args: Arguments): Json => args.text(0).toUpperCase(),
  trim: (args: Arguments): Json => args.text(0).trim(),
  uniqueString: (args: Arguments): Json => uniqueString(args.all(args.text)),
  uri,
  uriComponent: (args: Arguments): Json => encodeURIComponent(args.text(0).toWellFormed()),
  uriComponentToString: decodeComponent,
}
