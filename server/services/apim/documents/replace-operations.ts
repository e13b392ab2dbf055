import type { Cloud } from '../../../arm/door.ts'
import { type Operation, refuseDuplicateOperation, signatureOf } from '../apis/operations.ts'
import { displayNameKey } from '../entity.ts'
import { containerIdOf, generatedName } from '../scope.ts'
import { readSubtree, writeSubtree } from '../subtree.ts'
import type { ImportedOperation } from './model.ts'

const MAX_NAME_LENGTH = 76
const MAX_TAG_LENGTH = 160

/** An ID that is a valid name stays as it is. Any other becomes lower-case words with dashes. */
function toName(text: string): string {
  const words = /^[\w.-]+$/.test(text) ? [text] : (text.toLowerCase().match(/[a-z0-9]+/g) ?? [generatedName(text)])
  return words.join('-').slice(0, MAX_NAME_LENGTH)
}

function named(
  cloud: Cloud,
  operations: readonly ImportedOperation[],
): Map<string, ImportedOperation & { name: string }> {
  const byKey = new Map<string, ImportedOperation & { name: string }>()
  const lastSuffixes = new Map<string, number>()
  const signatures = new Set<string>()
  for (const operation of operations) {
    const { id, properties } = operation
    if (signatures.has(signatureOf(properties))) refuseDuplicateOperation(cloud, properties)
    signatures.add(signatureOf(properties))
    const base = toName(id ?? `${properties.method} ${properties.urlTemplate}`)
    let name = base
    let suffix = lastSuffixes.get(base.toLowerCase()) ?? 0
    while (byKey.has(name.toLowerCase())) name = `${base}-${++suffix}`
    lastSuffixes.set(base.toLowerCase(), suffix)
    byKey.set(name.toLowerCase(), { ...operation, name })
  }
  return byKey
}

function attachTag(cloud: Cloud, operationId: string, text: string): void {
  const displayName = text.slice(0, MAX_TAG_LENGTH)
  const container = containerIdOf(operationId)
  const [existing] = cloud.lookup(displayNameKey(operationId, 'tags', displayName))
  if (existing && containerIdOf(existing.id).length !== container.length) return
  const tagId = `${container}/tags/${toName(displayName)}`
  const tag = existing ?? cloud.get(tagId) ?? cloud.put(tagId, { properties: { displayName } })
  cloud.put(`${operationId}/tags/${tag.name}`, {})
}

/** Operations are matched by name. Those left over are deleted, and pass their policy to a new one with the same route. */
export function replaceOperations(cloud: Cloud, apiId: string, operations: readonly ImportedOperation[]): void {
  const wanted = named(cloud, operations)
  const unmatched = cloud.children<Operation>(apiId, 'operations').filter(({ name }) => !wanted.has(name.toLowerCase()))
  const policies = new Map(
    unmatched.map(({ id, properties }) => [signatureOf(properties), readSubtree(cloud, id, /^\/policies/)]),
  )
  for (const { id } of unmatched) cloud.remove(id)
  for (const { name, properties, tags = [] } of wanted.values()) {
    const isNew = !cloud.get(`${apiId}/operations/${name}`)
    const { id } = cloud.put(`${apiId}/operations/${name}`, { properties })
    if (isNew) writeSubtree(cloud, id, policies.get(signatureOf(properties)) ?? [])
    for (const tag of tags) attachTag(cloud, id, tag)
  }
}
