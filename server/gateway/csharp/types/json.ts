// JObject, JArray, JProperty and JValue, as expressions see them.
import { unsupported } from '../../traffic/failures.ts'
import type { Arguments } from '../arguments.ts'
import { budget } from '../budget.ts'
import { convert, defaultOf } from '../conversions.ts'
import { enumeration, keyOf, type Members, NAMED, Thrown, Type, textOf, typeNameOf, type Value } from '../values.ts'
import { DICTIONARY, Dictionary, indexIn } from './collections.ts'
import { readJson, writeJson } from './json-text.ts'
import { JToken, primitiveOf, tokenFrom } from './json-tokens.ts'

const TOKEN_TYPES: Readonly<Record<string, string>> = {
  null: 'Null',
  Int32: 'Integer',
  Int64: 'Integer',
  Double: 'Float',
  DateTime: 'Date',
}

export function tokenValue(token: JToken | undefined): Value {
  return token ? TYPES[token.kind].of(token) : null
}

function childrenOf({ children }: JToken): Value[] {
  budget().spend(children.length)
  return children.map(tokenValue)
}

function childAt(token: JToken, args: Arguments): JToken | undefined {
  if (token.kind === 'JObject' && typeof args.any(0) === 'string') return token.property(args.text(0))?.children[0]
  if (token.kind === 'JArray' && typeof args.any(0) === 'number') return token.children[indexIn(token.children, args)]
  throw new Thrown('InvalidOperationException', `Cannot access child value on ${token.kind}.`)
}

/** Takes paths of names and indexes, such as `$.items[0].id`. */
function selectToken(root: JToken, path: string): JToken | undefined {
  const step = /\.?([^.[\]*?]+)|\[(\d+)\]|\['([^']*)'\]/y
  let token: JToken | undefined = root
  for (step.lastIndex = Number(path.startsWith('$')); step.lastIndex < path.length;) {
    const [found, name, index, quoted] = step.exec(path) ?? []
    if (!found) throw unsupported('wildcards, filters and recursion in the path of SelectToken')
    const items: JToken[] = token?.kind === 'JArray' ? token.children : []
    token = index ? items[Number(index)] : token?.property(name ?? quoted ?? '')?.children[0]
  }
  return token
}

/** A list adds its items, as in Json.NET. */
function addContent(container: JToken, values: readonly Value[]): Value {
  for (const value of values.flat()) container.add(tokenFrom(value))
  return tokenValue(container)
}

function toObject(token: JToken | undefined, { typeArgument: type = 'Object' }: Arguments): Value {
  if (!token) return defaultOf(type)
  const plain = (child: JToken): Value => (child.kind === 'JValue' ? child.content : tokenValue(child))
  budget().spend(token.children.length)
  if (token.kind === 'JArray' && /\[\]$|List$/.test(type)) return token.children.map(plain)
  if (token.kind !== 'JObject' || !type.endsWith('Dictionary')) return convert(tokenValue(token), type)
  const dictionary = new Dictionary()
  for (const { content, children } of token.children) dictionary.set(content, plain(children[0] as JToken))
  return DICTIONARY.of(dictionary)
}

function textOfToken(token: JToken, isCompact = false): string {
  return token.kind === 'JValue' && !isCompact ? textOf(token.content) : writeJson(token, isCompact ? undefined : '')
}

const COMMON: Members<JToken> = {
  '[](1)': (token, args) => tokenValue(childAt(token, args)),
  '[]=(2)'(token, args): void {
    const [old, value] = [childAt(token, args), tokenFrom(args.any(1))]
    if (old) old.replaceWith(value)
    else token.set(args.text(0), value)
  },
  Type: ({ kind, content }) =>
    NAMED.of(kind === 'JValue' ? (TOKEN_TYPES[typeNameOf(content)] ?? typeNameOf(content)) : kind.slice(1)),
  HasValues: ({ children }) => children.length > 0,
  First: ({ children }) => tokenValue(children[0]),
  Last: ({ children }) => tokenValue(children.at(-1)),
  Parent: ({ parent }) => tokenValue(parent),
  'Children()': childrenOf,
  'Value(0-1)': (token, args) => toObject(args.count > 0 ? childAt(token, args) : token, args),
  'Values()': ({ children }, args) =>
    children.map((child) => toObject(child.kind === 'JProperty' ? child.children[0] : child, args)),
  'ToObject()': toObject,
  'SelectToken(1)': (token, args) => tokenValue(selectToken(token, args.text(0))),
  'DeepClone()': (token) => tokenValue(token.clone()),
  'Remove()': (token) => token.replaceWith(),
  'Replace(1)': (token, args) => token.replaceWith(tokenFrom(args.any(0))),
  'ToString(0-1)': (token, args) => textOfToken(token, args.option(0) === 'None'),
}

function tokenType(kind: JToken['kind'], members: Members<JToken>): Type<JToken> {
  const key = (token: JToken): string => String(keyOf(primitiveOf(token) ?? null))
  return new Type(
    kind,
    { ...COMMON, ...members },
    {
      also: ['JToken', ...(kind === 'JValue' ? [] : ['JContainer']), ...(kind === 'JProperty' ? ['KeyValuePair'] : [])],
      text: (token) => textOfToken(token),
      items: childrenOf,
      ...(kind === 'JValue' && { key }),
    },
  )
}

const TYPES: Readonly<Record<JToken['kind'], Type<JToken>>> = {
  JValue: tokenType('JValue', { Value: ({ content }) => content }),
  JProperty: tokenType('JProperty', {
    'Name Key': ({ content }) => content,
    Value: ({ children }) => tokenValue(children[0]),
    'Value=(1)': ({ children }, args) => children[0]?.replaceWith(tokenFrom(args.any(0))),
  }),
  JArray: tokenType('JArray', {
    Count: ({ children }) => children.length,
    'Add(1)': (token, args) => void addContent(token, args.values),
    'RemoveAt(1)': (token, args) => childAt(token, args)?.replaceWith(),
  }),
  JObject: tokenType('JObject', {
    Count: ({ children }) => children.length,
    'Add(1-2)': (token, args) => void addContent(token, args.count > 1 ? [newProperty(args)] : args.values),
    'ContainsKey(1)': (token, args) => token.property(args.text(0)) !== undefined,
    'GetValue(1)': (token, args) => tokenValue(childAt(token, args)),
    'TryGetValue(2)': (token, args) => args.callable(1)(tokenValue(childAt(token, args))) !== null,
    'Property(1)': (token, args) => tokenValue(token.property(args.text(0))),
    'Properties()': childrenOf,
    'Remove(1)'(token, args): boolean {
      const property = token.property(args.text(0))
      property?.replaceWith()
      return property !== undefined
    },
  }),
}

function newProperty(args: Arguments): Value {
  const content = args.count > 2 ? args.values.slice(1) : args.any(1)
  return tokenValue(new JToken('JProperty', args.text(0)).add(tokenFrom(content)))
}

/** `type` is JToken, JObject or JArray. */
export function parseJson(text: string, type: string): Value {
  const token = readJson(text.replace(/^\uFEFF/, ''))
  if (type === 'JToken' || type === token.kind) return tokenValue(token)
  throw new Thrown('JsonReaderException', `Error reading ${type}: the text holds a ${token.kind}.`)
}

function reading(type: string): Members<null> {
  return {
    'Parse(1)': (_, args) => parseJson(args.text(0), type),
    'FromObject(1)': (_, args) => convert(tokenValue(tokenFrom(args.any(0)).clone()), type),
  }
}

export const JSON_STATICS: Type<null>[] = [
  new Type('JToken', reading('JToken')),
  ...(['JObject', 'JArray'] as const).map(
    (kind) =>
      new Type<null>(kind, { ...reading(kind), 'new(0+)': (_, args) => addContent(new JToken(kind), args.values) }),
  ),
  new Type('JProperty', { 'new(2+)': (_, args) => newProperty(args) }),
  new Type('JValue', {
    'new(1)': (_, args) => tokenValue(tokenFrom(args.any(0))),
    'CreateNull()': () => tokenValue(tokenFrom(null)),
  }),
  new Type('JsonConvert', {
    'SerializeObject(1-2)': (_, args) =>
      writeJson(tokenFrom(args.any(0)), args.option(1) === 'Indented' ? '' : undefined),
    'DeserializeObject(1)': (_, args) => toObject(readJson(args.text(0)), args),
  }),
  enumeration('Formatting', 'None Indented'),
  enumeration('JTokenType', 'Object Array Property Integer Float String Boolean Null Date'),
]
