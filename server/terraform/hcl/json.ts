import { UserError } from '../../common/user-error.ts'
import { parseJson } from '../../system/files.ts'
import type { Block, Body } from './native.ts'
import { Scanner } from './scanner.ts'

/** JSON does not tell blocks from attributes. These are the blocks that we read, with how many labels each has. */
const labelCounts: Record<string, Record<string, number>> = {
  '': {
    terraform: 0,
    provider: 1,
    resource: 2,
    data: 2,
    ephemeral: 2,
    action: 2,
    list: 2,
    module: 1,
    variable: 1,
    check: 1,
    import: 0,
    removed: 0,
    run: 1,
    mock_provider: 1,
  },
  terraform: { required_providers: 0, backend: 1, cloud: 0, state_store: 1, encryption: 0 },
  resource: { provisioner: 1, lifecycle: 0, timeouts: 0 },
  removed: { provisioner: 1 },
  check: { data: 2 },
  run: { module: 0, backend: 1 },
  backend: { workspaces: 0 },
  cloud: { workspaces: 0 },
}

/** An object as a list of members. Terraform gives meaning to a repeated name, which JSON.parse would drop. */
class Members {
  constructor(
    readonly entries: [string, Value][],
    readonly inside: Block['inside'],
  ) {}
}
type Value = Members | Value[] | string | number | boolean | null

const jsonString = /"(?:[^"\\]+|\\.)*"/y

/** Expects text that JSON.parse has accepted. */
function readValue(scanner: Scanner): Value {
  scanner.take(/[\s,:]*/y)
  const opener = scanner.take(/[[{]/y)?.[0]
  if (!opener) return JSON.parse((scanner.take(jsonString) ?? scanner.take(/[\w.+-]+/y))?.[0] ?? 'null') as Value
  const start = scanner.position
  const entries: [string, Value][] = []
  while (!scanner.take(/\s*[\]}]/y)) {
    const name = opener === '{' ? String(readValue(scanner)) : ''
    entries.push([name, scanner.nested(() => readValue(scanner))])
  }
  return opener === '{' ? new Members(entries, [start, scanner.position - 1]) : entries.map(([, value]) => value)
}

/** A JSON string is a template: its literal parts need escaping and its interpolations must stay as they are. */
function templateText(template: string): string {
  const parts = template.split(/((?<![$%])[$%]\{(?:[^{}]|\{[^{}]*\})*\})/)
  return `"${parts.map((part, at) => (at % 2 ? part : JSON.stringify(part).slice(1, -1))).join('')}"`
}

function expressionText(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(expressionText).join(', ')}]`
  if (typeof value === 'string') return templateText(value)
  if (!(value instanceof Members)) return String(value)
  return `{ ${value.entries.map(([name, item]) => `${templateText(name)} = ${expressionText(item)}`).join(', ')} }`
}

function readBlocks(value: Value, type: string, labels: string[], missingLabels: number, file: string): Block[] {
  if (Array.isArray(value)) return value.flatMap((item) => readBlocks(item, type, labels, missingLabels, file))
  if (!(value instanceof Members)) return []
  if (missingLabels === 0) return [{ type, labels, file, inside: value.inside, ...readBody(value, type, file) }]
  return value.entries.flatMap(([label, item]) => readBlocks(item, type, [...labels, label], missingLabels - 1, file))
}

function readBody(members: Members, type: string, file: string): Body {
  const body: Body = { attributes: new Map(), blocks: [] }
  for (const [name, value] of members.entries) {
    const count = labelCounts[type]?.[name]
    if (typeof count === 'number') body.blocks = body.blocks.concat(readBlocks(value, name, [], count, file))
    else if (name !== '//') body.attributes.set(name, expressionText(value))
  }
  return body
}

/** Reads a file in Terraform's JSON syntax into the same shape as one in the native syntax. */
export function parseHclJson(text: string, file: string): Body {
  if (typeof parseJson(text, file) !== 'object') throw new UserError(`${file} must hold a JSON object.`)
  const roots = readBlocks(readValue(new Scanner(text, file)), '', [], 0, file)
  return {
    attributes: new Map(roots.flatMap((root) => [...root.attributes])),
    blocks: roots.flatMap((root) => root.blocks),
  }
}
