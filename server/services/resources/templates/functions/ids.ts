import { parseId, RESOURCE_GROUP, SUBSCRIPTION, same } from '../../../../arm/door.ts'
import type { Json } from '../../../../common/json.ts'
import type { Arguments, FunctionTable } from '../arguments.ts'
import { invalidTemplate } from '../errors.ts'

/** Interleaves a type with its names: `A.B/c/d` and `x`, `y` give `/providers/A.B/c/x/d/y`. */
export function providerPath(type: string, names: readonly string[]): string {
  const [namespace, ...words] = type.split('/').filter(Boolean)
  const parts = names.flatMap((name) => name.split('/'))
  if (words.length === 0 || words.length !== parts.length || parts.includes('')) {
    throw invalidTemplate(
      `The resource '${parts.join('/')}' of type '${type}' has incorrect segment lengths. Its name must have one segment fewer than its type`,
    )
  }
  return `/providers/${namespace}${words.map((word, index) => `/${word}/${parts[index]}`).join('')}`
}

/** The ID of a resource that `holder` holds. That of a resource group names no provider. */
export function idWithin(holder: string, type: string, names: readonly string[]): string {
  const path = providerPath(type, names)
  const isGroup = same(type.replace(/\/$/, ''), RESOURCE_GROUP) && parseId(holder)?.type === SUBSCRIPTION
  return holder + (isGroup ? `/resourceGroups/${names[0]}` : path)
}

/** The arguments before the type are optional and name the scope, from the inside out. */
function scopedId(args: Arguments, words: string[], defaults: (string | undefined)[]): string {
  const texts = args.all(args.text)
  const typeAt = texts.findIndex((text) => text.includes('/'))
  if (typeAt < 0 || typeAt > words.length) throw args.problem('expects a resource type with its namespace')
  const names = [...defaults.slice(0, words.length - typeAt), ...texts.slice(0, typeAt)]
  const scope = words.map((word, index) => (names[index] === undefined ? '' : `/${word}/${names[index]}`)).join('')
  return idWithin(scope, args.text(typeAt), texts.slice(typeAt + 1))
}

export const idFunctions: FunctionTable = {
  extensionResourceId: (args: Arguments): Json => idWithin(args.text(0), args.text(1), args.all(args.text).slice(2)),
  managementGroupResourceId: (args: Arguments): Json => {
    const { subscription, parent } = args.scope.context.id
    return scopedId(
      args,
      ['providers/Microsoft.Management/managementGroups'],
      [subscription ? undefined : parent?.name],
    )
  },
  resourceId: (args: Arguments): Json => {
    const { subscription, group } = args.scope.context.id
    return scopedId(args, ['subscriptions', 'resourceGroups'], [subscription, group?.name])
  },
  resourceInfo: (args: Arguments): Json => {
    const found = parseId(args.scope.context.locate(args.text(0)).id)
    if (!found) throw args.problem('expects the name or the ID of a resource')
    return { id: found.id, name: found.name, type: found.type }
  },
  subscriptionResourceId: (args: Arguments): Json =>
    scopedId(args, ['subscriptions'], [args.scope.context.id.subscription]),
  tenantResourceId: (args: Arguments): Json => scopedId(args, [], []),
}
