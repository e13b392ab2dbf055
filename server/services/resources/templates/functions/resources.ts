// What a template can learn of resources, their providers and roles.
import { findRegion, same } from '../../../../arm/door.ts'
import { isObject, type Json } from '../../../../common/json.ts'
import { roleByName, roleIdFrom } from '../../../authorization/role-definitions.ts'
import { describeType, describeWithTypes } from '../../providers.ts'
import type { Arguments, FunctionTable } from '../arguments.ts'
import { NeedsAnswer } from '../errors.ts'
import { urlOf } from '../requests.ts'
import type { Target } from '../scope.ts'

/** Interrupts the evaluation if the deployment has not got the answer yet. */
function ask({ scope }: Arguments, question: NeedsAnswer): Json {
  const answer = scope.context.answers.get(question.key)
  if (answer === undefined) throw question
  return answer
}

/** The resource that the first two arguments name, by its name or ID and its API version. */
function targetOf(args: Arguments): Required<Target> {
  const { id, apiVersion: declared } = args.scope.context.locate(args.text(0))
  const apiVersion = args.optional(1, args.text) ?? declared
  if (!apiVersion)
    throw args.problem(`needs an API version for '${args.text(0)}', which is not defined in the template`)
  return { id, apiVersion }
}

/** `list`, `listKeys` and every other function that begins with `list`. */
export function listFunction(args: Arguments): Json {
  const { id, apiVersion } = targetOf(args)
  return ask(args, new NeedsAnswer('POST', id, urlOf(id, apiVersion, `/${args.name}`), args.optional(2, args.object)))
}

/** `extent` is `Full` for more than the properties. */
function stateOf(args: Arguments, { id, apiVersion }: Required<Target>, extent: string | undefined): Json {
  const resource = ask(args, new NeedsAnswer('GET', id, urlOf(id, apiVersion)))
  if (!isObject(resource)) return resource
  return same(extent, 'Full') ? { ...resource, resourceId: resource.id } : (resource.properties ?? {})
}

function references(args: Arguments): Json {
  const copies = args.scope.context.copiesOf(args.text(0))
  if (!copies) throw args.problem('expects the symbolic name of a resource with a copy loop')
  return copies.map((copy) => stateOf(args, copy, args.optional(1, args.text)))
}

function pickZones(args: Arguments): Json {
  const zones = findRegion(args.text(2))?.zones ?? 0
  if (zones === 0) return []
  const length = args.optional(3, args.integer) ?? 1
  const offset = args.optional(4, args.integer) ?? 0
  if (length < 1 || offset < 0 || offset + length > zones) throw args.problem(`expects zones from 1 to ${zones}`)
  return Array.from({ length }, (_, index) => String(offset + index + 1))
}

function providers(args: Arguments): Json {
  const { cloud, id } = args.scope.context
  if (args.count > 1) return describeType(cloud, args.text(0), args.text(1))
  return describeWithTypes(cloud, id.subscription, args.text(0))
}

function roleDefinitions(args: Arguments): Json {
  const { cloud, id } = args.scope.context
  const { name } = roleByName(cloud, args.text(0))
  return { id: roleIdFrom(id.id, name), roleDefinitionId: name }
}

export const resourceFunctions: FunctionTable = {
  pickZones,
  providers,
  reference: (args: Arguments): Json => stateOf(args, targetOf(args), args.optional(2, args.text)),
  references,
  roleDefinitions,
}
