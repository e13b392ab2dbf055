import type { Call, Cloud, ResourceId, Service, Write } from '../../arm/door.ts'
import { conform, defineRules, defineType, invalidContent, requireResource, SUBSCRIPTION } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { isObject, valueAt } from '../../common/json.ts'

type Tags = Record<string, string>

const TAGS = 'Microsoft.Resources/tags'
const MAX_TAGS = 50
const MAX_NAME_LENGTH = 512
const MAX_VALUE_LENGTH = 256
const RESERVED = /[<>%&\\?/]|\p{Cc}/u
/** Azure's own links between resources hold an ID, slashes and all, in the name of a tag. */
const LINK = /^(hidden-|link:)/i

/** Azure PowerShell makes the same checks before it sends tags, with these codes. */
const EVIDENCE =
  'https://github.com/Azure/azure-powershell/blob/0e0f1cbb3c3013906c7f188741ee3c54c5f13940/src/Migrate/Migrate.Autorest/custom/New-AzMigrateServerReplication.ps1'

const TAG_RULES = { extras: { fromResourceManager: true }, evidence: [EVIDENCE] }

const rules = defineRules(TAG_RULES, '*', {
  'tags-too-many': {
    summary: `A resource has more than ${MAX_TAGS} tags.`,
    code: 'InvalidTags',
  },
  'tag-name-characters': {
    summary: 'A tag name holds one of < > % & \\ ? /.',
    code: 'InvalidTagNameCharacters',
  },
  'tag-name-too-long': {
    summary: `A tag name is over ${MAX_NAME_LENGTH} characters long.`,
    code: 'InvalidTagName',
  },
  'tag-value-too-long': {
    summary: `A tag value is over ${MAX_VALUE_LENGTH} characters long.`,
    code: 'InvalidTagValueLength',
  },
})

function checkTags(cloud: Cloud, tags: Tags): void {
  const entries = Object.entries(tags)
  if (entries.length > MAX_TAGS) {
    cloud.refuse(
      rules['tags-too-many'],
      `Too many tags specified. Requested tag count: '${entries.length}'. Maximum number of tags allowed: '${MAX_TAGS}'.`,
    )
  }
  for (const [name, value] of entries) {
    if (name.length > MAX_NAME_LENGTH)
      cloud.refuse(
        rules['tag-name-too-long'],
        `Tag key too large. Maximum allowed length for tag name: '${MAX_NAME_LENGTH}' characters.`,
      )
    if (LINK.test(name)) continue
    if (RESERVED.test(name)) {
      cloud.refuse(
        rules['tag-name-characters'],
        `The tag names '${name}' have reserved characters '<,>,%,&,\\,?,/' or control characters. These characters are only allowed for tags that start with the prefix 'hidden, link'.`,
      )
    }
    if (String(value).length > MAX_VALUE_LENGTH) {
      cloud.refuse(
        rules['tag-value-too-long'],
        `Tag value too large. The value of '${name}' exceeded the maximum allowed length for tag value - '${MAX_VALUE_LENGTH}' characters.`,
      )
    }
  }
}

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
  rules: [rules],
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
