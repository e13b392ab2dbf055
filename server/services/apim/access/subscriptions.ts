import type { Call, Cloud, Handler, Removal, Resource, Service, Write } from '../../../arm/door.ts'
import { defineRules, lastSegment } from '../../../arm/door.ts'
import { type Answer, answer } from '../../../common/http.ts'
import { currentIdOf } from '../apis/revision-ids.ts'
import { defineEntity, rivals } from '../entity.ts'
import { listAsChildren } from '../listing.ts'
import { andInWorkspaces, asksFor, entityId, isIn, relativeId, serviceIdOf } from '../scope.ts'
import { refuseInvalid, refuseUnlessExists, VALIDATION } from '../validation.ts'

export interface Subscription {
  /** A whole ID: a product's, an API's, `SERVICE/apis` for all APIs, or `SERVICE/` for the built-in `master`. */
  scope?: string
  ownerId?: string
  displayName?: string
  state?: string
  primaryKey?: string
  secondaryKey?: string
  createdDate?: string
  /** Before api-version 2018-06-01. */
  productId?: string
  userId?: string
}

const KEYS = ['primaryKey', 'secondaryKey'] as const
type Key = (typeof KEYS)[number]

const rules = defineRules(VALIDATION, 'subscriptions', {
  'apim-delete-with-subscriptions': {
    summary: 'A product or a user that has subscriptions is deleted without deleteSubscriptions=true.',
    types: ['products', 'users'],
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/94', 'https://github.com/pulumi/pulumi-azure-native/issues/846'],
  },
  'apim-duplicate-subscription-key': {
    summary: 'Two subscriptions of one service are given the same key.',
    on: andInWorkspaces('subscriptions'),
    cases: KEYS.map((key) => ({ forbids: (write: Write<Subscription>): boolean => isTaken(write, key), target: key })),
    message: 'Subscription with the same key already exists.',
  },
  'apim-subscriptions-limit': {
    summary: 'A user gets more subscriptions to a product than its limit. The administrator has one from the start.',
    on: andInWorkspaces('subscriptions'),
    forbids: exceedsLimit,
    message: 'Subscriptions limit reached for same user',
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/623'],
    wayOut: 'Raise subscriptions_limit, or leave user_id out.',
  },
})

/** Lookups ignore letter case and keys do not, so the key is spelled in hexadecimal. */
function lookupKeyOf(id: string, key = ''): string {
  return `apim-key:${serviceIdOf(id)}/${Buffer.from(key).toString('hex')}`
}

function holderKey(id = ''): string {
  return `apim-subscriptions:${currentIdOf(id)}`
}

/** The subscription of a service that has this primary or secondary key, whatever its state. */
export function subscriptionByKey(cloud: Cloud, serviceId: string, key: string): Resource<Subscription> | undefined {
  return cloud.lookup<Subscription>(lookupKeyOf(serviceId, key))[0]
}

/** The subscriptions to a product or an API, or of a user. */
export function subscriptionsOf(cloud: Cloud, id: string): Resource<Subscription>[] {
  return cloud.lookup<Subscription>(holderKey(id))
}

export function listSubscriptions(call: Call<unknown>): Answer {
  const ids = subscriptionsOf(call.cloud, call.id.id).map(({ id }) => id)
  return listAsChildren(call, 'subscriptions', ids)
}

/** For `afterRemove` of a product or a user: its subscriptions go too, if the request says so. */
export function removeSubscriptions({ cloud, id, cause }: Removal<unknown>, label: string): void {
  const subscriptions = cause === 'request' ? subscriptionsOf(cloud, id.id) : []
  if (subscriptions.length > 0 && !asksFor(cloud, 'deleteSubscriptions')) {
    cloud.refuse(
      rules['apim-delete-with-subscriptions'],
      `${label} cannot be deleted since it has existing subscriptions. Delete subscriptions before deleting the ${label.toLowerCase()} or pass in deleteSubscriptions=true as query param`,
    )
  }
  for (const subscription of subscriptions) cloud.remove(subscription.id)
}

function newKey(cloud: Cloud): string {
  return cloud.random.hex(32)
}

function shape({ cloud, id, resource: { properties }, previous }: Write<Subscription>): void {
  for (const key of KEYS) properties[key] ||= previous?.properties[key] ?? newKey(cloud)
  properties.createdDate ??= cloud.clock.isoNow()
  properties.ownerId ??= properties.userId
  properties.state ??= previous?.properties.state ?? 'active'
  const given = properties.scope ?? properties.productId
  if (!given) return
  const scope = entityId(id.id, 'products', given)
  properties.scope = cloud.get(scope)?.id ?? scope
  if (isIn('products', scope) || isIn('apis', scope)) refuseUnlessExists(cloud, 'scope', currentIdOf(scope))
  else if (relativeId(scope) !== '/' && lastSegment(scope) !== 'apis') {
    const message = "Subscription scope should be one of '/apis', '/apis/{apiId}', '/products/{productId}'"
    refuseInvalid(cloud, 'scope', message)
  }
}

function ownedKey({ ownerId, scope, state }: Subscription): string | undefined {
  return ownerId && /^(active|submitted|suspended)$/.test(state ?? '') ? `apim-owned:${ownerId} ${scope}` : undefined
}

function isTaken({ cloud, resource: { id, properties } }: Write<Subscription>, key: Key): boolean {
  return rivals(cloud, lookupKeyOf(id, properties[key]), id).length > 0
}

function exceedsLimit({ cloud, resource: { properties }, previous }: Write<Subscription>): boolean {
  const owned = previous ? undefined : ownedKey(properties)
  const limit = cloud.get<{ subscriptionsLimit?: number }>(properties.scope)?.properties.subscriptionsLimit
  return Boolean(owned && limit && cloud.lookup(owned).length > limit)
}

function regenerate(key: Key): Handler<Call<Subscription>> {
  return ({ cloud, id }: Call<Subscription>): Answer => {
    cloud.update<Subscription>(id.key, ({ properties }) => {
      properties[key] = newKey(cloud)
    })
    return answer(204)
  }
}

export const subscriptions: Service = {
  rules: [rules],
  types: defineEntity<Subscription>({
    path: 'subscriptions',
    inWorkspaces: true,
    constraints: [
      { required: 'properties.scope' },
      { field: 'properties.displayName', maxLength: 100 },
      { field: ['properties.primaryKey', 'properties.secondaryKey'], maxLength: 256 },
    ],
    refers: { ownerId: 'users' },
    withheld: KEYS,
    defaults: { properties: { allowTracing: false } },
    lookupKeys: ({ id, properties }: Resource<Subscription>): (string | undefined)[] => [
      ...KEYS.map((key) => lookupKeyOf(id, properties[key])),
      holderKey(properties.scope),
      ownedKey(properties),
      properties.ownerId && holderKey(properties.ownerId),
    ],
    shape,
    endpoints: {
      'POST regeneratePrimaryKey': regenerate('primaryKey'),
      'POST regenerateSecondaryKey': regenerate('secondaryKey'),
    },
  }),
}
