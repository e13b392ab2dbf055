// Network reads each reference as one of a fixed type, before it looks for the target.

import { type Cloud, defineRules, parseId, type Service, same, topLevelOf, type Write } from '../../arm/door.ts'
import { isObject, type Json, textAt } from '../../common/json.ts'
import { remembered } from '../../common/remembered.ts'
import { lazyData } from '../../package-files.ts'
import { networkEnvelope } from './conventions.ts'
import { NETWORK } from './rules.ts'

type TypesByField = ReadonlyMap<string, string>

/** The type that each field names, under `*` and under the top-level types that give a field their own meaning. */
const table: () => Record<string, Record<string, string>> = lazyData('network/reference-types.json')

const typesIn = remembered(
  (topLevelType: string): TypesByField => new Map(Object.entries({ ...table()['*'], ...table()[topLevelType] })),
)

const rules = defineRules(NETWORK, '*', {
  'network-reference-of-wrong-type': {
    summary: 'A field holds the ID of another type of resource than it needs, or text that is no ID.',
    code: 'InvalidRequestFormat',
    evidence: [
      'https://github.com/Azure/azure-quickstart-templates/issues/2080',
      'https://github.com/Azure/azure-cli/issues/1458',
    ],
  },
})

function checkReference(cloud: Cloud, text: string, expected: string, path: string): void {
  // Some clients name a resource's own parts relative to it.
  if (text === '' || text.startsWith('$self/')) return
  const target = parseId(text)
  // The namespace does not count, since a classic network can be peered.
  if (same(target?.type.slice(target.namespace.length + 1), expected)) return
  const [code, fault] = target
    ? ['InvalidJsonReferenceWrongType', 'is referencing resource of a wrong type']
    : ['InvalidJsonReferenceFormat', 'is not formatted correctly']
  const message = `Reference Id ${text} ${fault}. The Id is expected to reference resources of type ${expected}. Path ${path}.`
  cloud.refuse(rules['network-reference-of-wrong-type'], 'Cannot parse the request.', { details: [{ code, message }] })
}

function checkField(
  cloud: Cloud,
  types: TypesByField,
  holderPath: string,
  field: string,
  value: Json | undefined,
): void {
  if (typeof value !== 'object') return
  const path = `${holderPath}.${field}`
  const expected = types.get(field)
  for (const item of Array.isArray(value) ? value : [value]) {
    if (expected) checkReference(cloud, textAt(item, 'id'), expected, path)
    else if (isObject(item)) for (const key in item) checkField(cloud, types, path, key, item[key])
  }
}

export const referenceTypes: Service = {
  rules: [rules],
  shapeEvery({ cloud, id, resource: { properties } }: Write): void {
    const { conventions, inline } = cloud.type(id.type)
    // The services that only share the namespace word their own refusals.
    if (conventions.envelope !== networkEnvelope) return
    const types = typesIn(cloud.type(topLevelOf(id).type).name)
    for (const field in properties) {
      // Inline children come here by themselves.
      if (inline.some((children) => children.field === field)) continue
      checkField(cloud, types, 'properties', field, properties[field])
    }
  },
}
