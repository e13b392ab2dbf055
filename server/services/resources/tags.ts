import type { Call, Cloud, ResourceId, Service, Write } from '../../arm/door.ts'
import { conform, defineType, invalidContent, requireResource, SUBSCRIPTION } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { isObject, valueAt } from '../../common/json.ts'
import { checkTags, type Tags, tagRules } from './tag-rules.ts'

const TAGS = 'Microsoft.Resources/tags'

/** A subscription is not stored, so its tags have a table of their own. */
export function subscriptionTags(cloud: Cloud, subscriptionId: string): Tags | undefined {
  return cloud.table<Tags>('subscription-tags').get(subscriptionId.toLowerCase())
}

function scopeOf({ id }: Call): ResourceId {
  if (!id.parent) throw invalidContent('Tags need a scope')
  return id.parent
}

function tagsAt(cloud: Cloud, scope: ResourceId): Tags {
  return (scope.type === SUBSCRIPTION ? subscriptionTags(cloud, scope.key) : requireResource(cloud, scope).tags) ?? {}
}

function sentTags({ cloud, request }: Call): Tags {
  const tags = valueAt(conform(request.json(), cloud.type(TAGS), 'default', 'PUT'), 'properties.tags')
  return isObject(tags) ? (tags as Tags) : {}
}

function read(call: Call): Answer {
  return ok({ id: call.id.id, name: 'default', type: TAGS, properties: { tags: tagsAt(call.cloud, scopeOf(call)) } })
}

function replace(call: Call, tags: Tags): Answer {
  const { cloud } = call
  const scope = scopeOf(call)
  checkTags(cloud, tags)
  if (scope.type === SUBSCRIPTION) cloud.table<Tags>('subscription-tags').set(scope.key, tags)
  else cloud.update(scope.key, (resource) => Object.assign(resource, { tags }))
  return read(call)
}

/** Tag names compare without regard to case. A delete that gives a value takes a tag only if it has that value. */
function patch(call: Call): Answer {
  const sent = sentTags(call)
  const values = new Map(Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value]))
  const held = Object.entries(tagsAt(call.cloud, scopeOf(call)))
  const without = (goes: (loweredName: string, value: string) => boolean): Tags =>
    Object.fromEntries(held.filter(([name, value]) => !goes(name.toLowerCase(), value)))
  switch (String(call.request.json().operation).toLowerCase()) {
    case 'replace':
      return replace(call, sent)
    case 'merge':
      return replace(call, { ...without((name) => values.has(name)), ...sent })
    case 'delete':
      return replace(
        call,
        without((name, value) => values.get(name) === '' || values.get(name) === value),
      )
    default:
      throw invalidContent('The operation must be Replace, Merge or Delete')
  }
}

export const tags: Service = {
  rules: [tagRules],
  shapeEvery({ cloud, id, resource }: Write): void {
    // A child with no location is its service's own affair.
    if (isObject(resource.tags) && (!id.isChild || resource.location)) checkTags(cloud, resource.tags)
  },
  types: [
    defineType({
      type: TAGS,
      endpoints: {
        GET: read,
        PUT: (call: Call): Answer => replace(call, sentTags(call)),
        PATCH: patch,
        DELETE: (call: Call): Answer => ({ ...replace(call, {}), body: undefined }),
      },
    }),
  ],
}
