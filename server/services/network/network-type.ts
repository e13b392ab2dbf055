import type { Cloud, RegisteredBehaviour, TypeBehaviour, Write } from '../../arm/door.ts'
import { canonicalId, defineType, isWithin, parseId } from '../../arm/door.ts'
import { isObject, type Json, type JsonObject } from '../../common/json.ts'
import { networkRules } from './rules.ts'

interface NetworkType<Properties> extends TypeBehaviour<Properties> {
  /** 80 unless given. The naming rule also covers the inline children. `false` turns it off. */
  readonly maxNameLength?: number | false
  /** Reduces each nested `{ id, ... }` to its ID, in the letter case in which the target is stored. */
  readonly tidiesReferences?: boolean
}

const MAX_NAME_LENGTH = 80
const NAME = /^[\p{L}\p{N}_]([\p{L}\p{M}\p{N}_.-]*[\p{L}\p{M}\p{N}_])?$/u

function checkName(cloud: Cloud, name: string, maxLength: number): void {
  if (name.length <= maxLength && NAME.test(name)) return
  cloud.refuse(
    networkRules['network-invalid-name'],
    `Resource name ${name} is invalid. The name can be up to ${maxLength} characters long. It must begin with a word character, and it must end with a word character or with '_'. The name may contain word characters or '.', '-', '_'.`,
  )
}

export function checkNames({ cloud, id, resource }: Write, maxLength: number): void {
  checkName(cloud, id.name, maxLength)
  for (const { field } of cloud.type(id.type).inline) {
    const children = resource.properties[field]
    for (const child of Array.isArray(children) ? children : []) {
      if (isObject(child) && typeof child.name === 'string' && child.name) checkName(cloud, child.name, MAX_NAME_LENGTH)
    }
  }
}

function tidyReferences(cloud: Cloud, ownId: string, value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => tidyReferences(cloud, ownId, item) as Json)
  if (!isObject(value)) return value
  const target = typeof value.id === 'string' ? parseId(value.id) : undefined
  // An item with an ID below the resource's own, as a delegation has, is content and no reference.
  if (target?.group && !isWithin(target.id, ownId)) return { id: canonicalId(cloud, target) }
  for (const key in value) value[key] = tidyReferences(cloud, ownId, value[key])
  return value
}

function tidyAllReferences({ cloud, id, resource }: Write): void {
  const children = cloud.type(id.type).inline.map(({ field }) => field)
  for (const [field, value] of Object.entries(resource.properties)) {
    if (!children.includes(field)) resource.properties[field] = tidyReferences(cloud, resource.id, value)
  }
}

/** `defineType` for a type that follows Network's rule for names. */
export function networkType<Properties = JsonObject>(type: NetworkType<Properties>): RegisteredBehaviour {
  const { maxNameLength = MAX_NAME_LENGTH, tidiesReferences } = type
  return defineType<Properties>({
    ...type,
    shape(write: Write<Properties>): void {
      type.shape?.(write)
      if (maxNameLength) checkNames(write as Write, maxNameLength)
      if (tidiesReferences) tidyAllReferences(write as Write)
    },
  })
}
