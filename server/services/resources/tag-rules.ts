import { type Cloud, defineRules } from '../../arm/door.ts'

export type Tags = Record<string, string>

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

export const tagRules = defineRules(TAG_RULES, '*', {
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

export function checkTags(cloud: Cloud, tags: Tags): void {
  const entries = Object.entries(tags)
  if (entries.length > MAX_TAGS) {
    cloud.refuse(
      tagRules['tags-too-many'],
      `Too many tags specified. Requested tag count: '${entries.length}'. Maximum number of tags allowed: '${MAX_TAGS}'.`,
    )
  }
  for (const [name, value] of entries) {
    if (name.length > MAX_NAME_LENGTH)
      cloud.refuse(
        tagRules['tag-name-too-long'],
        `Tag key too large. Maximum allowed length for tag name: '${MAX_NAME_LENGTH}' characters.`,
      )
    if (LINK.test(name)) continue
    if (RESERVED.test(name)) {
      cloud.refuse(
        tagRules['tag-name-characters'],
        `The tag names '${name}' have reserved characters '<,>,%,&,\\,?,/' or control characters. These characters are only allowed for tags that start with the prefix 'hidden, link'.`,
      )
    }
    if (String(value).length > MAX_VALUE_LENGTH) {
      cloud.refuse(
        tagRules['tag-value-too-long'],
        `Tag value too large. The value of '${name}' exceeded the maximum allowed length for tag value - '${MAX_VALUE_LENGTH}' characters.`,
      )
    }
  }
}
