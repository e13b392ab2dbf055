import type { Call, Cloud, Service, Write } from '../../arm/door.ts'
import {
  defineRules,
  defineType,
  parseId,
  requireAncestors,
  resourceManagerError,
  same,
  tenantOf,
} from '../../arm/door.ts'
import { stableGuid } from '../../common/digest.ts'
import { type Answer, ok } from '../../common/http.ts'
import { cloneJson, isObject, type JsonObject, valueAt } from '../../common/json.ts'

const USER_IDENTITY = 'Microsoft.ManagedIdentity/userAssignedIdentities'
/** These keep an identity that a PUT leaves out. Others, such as application gateways, drop it. */
const KEEPS_IDENTITY = /^Microsoft\.(Compute|Storage)\//

interface Principal {
  tenantId?: string
  principalId?: string
  clientId?: string
}

const rules = defineRules({}, '*', {
  'user-identity-missing': {
    summary: 'A resource is given a user-assigned identity that does not exist.',
    code: 'FailedIdentityOperation',
    extras: { fromResourceManager: true },
  },
})

/** The principal of a user-assigned identity. One from outside the emulator gets made-up IDs that never change. */
function principalOf({ cloud, resource }: Write, identityId: string): JsonObject {
  const identity = cloud.get<Principal>(identityId)?.properties
  if (identity) return { principalId: identity.principalId, clientId: identity.clientId }
  if (cloud.knows(identityId) || !same(parseId(identityId)?.type, USER_IDENTITY)) {
    cloud.refuse(
      rules['user-identity-missing'],
      `Identity operation for resource '${resource.id}' failed with error 'Failed to perform resource identity operation. Status: 'NotFound'. The identity '${identityId}' was not found.'.`,
    )
  }
  const key = identityId.toLowerCase()
  return { principalId: stableGuid('principal', key), clientId: stableGuid('client', key) }
}

/** A PATCH that removes no identity by a null gives the whole set. */
function assignedIds({ method, sent }: Write, identity: JsonObject): string[] {
  const patched = method === 'PATCH' ? valueAt(sent, 'identity.userAssignedIdentities') : undefined
  const isWholeSet = isObject(patched) && !Object.values(patched).includes(null)
  const assigned = isWholeSet ? patched : identity.userAssignedIdentities
  return isObject(assigned) ? Object.keys(assigned) : []
}

function shapeIdentity(write: Write): void {
  const { cloud, resource, previous } = write
  if (previous?.identity && KEEPS_IDENTITY.test(resource.type)) resource.identity ??= cloneJson(previous.identity)
  const { identity } = resource
  if (!isObject(identity) || typeof identity.type !== 'string') return
  const hasSystem = /SystemAssigned/i.test(identity.type)
  const hasUser = /UserAssigned/i.test(identity.type)
  if (!hasSystem && !hasUser) {
    delete resource.identity
    return
  }
  const kept = (field: string): string | undefined => valueAt(previous, `identity.${field}`) as string | undefined
  const held = valueAt(previous, 'identity.userAssignedIdentities')
  // An identity may be deleted while resources still hold it, and they stay writable.
  const principal = (id: string): JsonObject =>
    isObject(held) && isObject(held[id]) && !cloud.get(id) ? held[id] : principalOf(write, id)
  const assigned = hasUser ? assignedIds(write, identity) : []
  identity.principalId = hasSystem ? (kept('principalId') ?? cloud.random.guid()) : undefined
  identity.tenantId = hasSystem ? (kept('tenantId') ?? tenantOf(cloud.request)) : undefined
  identity.userAssignedIdentities =
    assigned.length > 0 ? Object.fromEntries(assigned.map((id) => [id, principal(id)])) : undefined
}

function systemIdentityOf(cloud: Cloud, scope: string | undefined): Principal | undefined {
  const { principalId, tenantId } = (cloud.get(scope)?.identity ?? {}) as Principal
  return principalId ? { principalId, tenantId, clientId: stableGuid('client', principalId) } : undefined
}

export const identities: Service = {
  rules: [rules],
  shapeEvery: shapeIdentity,
  types: [
    defineType<Principal>({
      type: USER_IDENTITY,
      defaults: { tags: {} },
      shape({ cloud, resource: { properties } }: Write<Principal>): void {
        properties.tenantId ??= tenantOf(cloud.request)
        properties.principalId ??= cloud.random.guid()
        properties.clientId ??= cloud.random.guid()
      },
    }),
    defineType({ type: `${USER_IDENTITY}/federatedIdentityCredentials` }),
    defineType({
      type: 'Microsoft.ManagedIdentity/identities',
      endpoints: {
        GET({ cloud, id }: Call): Answer {
          requireAncestors(cloud, id, 'read')
          const properties = systemIdentityOf(cloud, id.parent?.key)
          if (!properties)
            throw resourceManagerError(404, 'NotFound', `${id.parent?.id} has no system-assigned identity.`)
          return ok({ id: id.parent?.id, name: id.parent?.name, type: id.type, properties })
        },
      },
    }),
  ],
}
