// The text that a request brings, in its body or behind a link.
import { type ArmRequest, type Cloud, defineRules } from '../../../arm/door.ts'
import { fieldOf, isObject, type JsonObject } from '../../../common/json.ts'
import { VALIDATION } from '../validation.ts'

export interface SentContent {
  /** In lower case, without `-link`. */
  readonly format: string
  readonly value: string
  readonly isLink: boolean
}

/** A named value may stand for the start. `URL.canParse` would take YAML, whose first key looks like a scheme. */
const ABSOLUTE_LINK = /^\s*(?:[a-z][a-z\d+.-]*:\/\/|\{\{)/i

export const linkRules = defineRules(VALIDATION, ['apis', 'policies', '*/policies'], {
  'apim-link-not-absolute': {
    summary:
      'The link to an API document or a policy is no absolute URL: it lacks a scheme, or is a path or the text itself.',
    basis: 'reported',
    evidence: [
      'https://github.com/Azure/ResourceModules/issues/3581',
      'https://github.com/Azure/azure-cli/issues/30465',
      'https://github.com/Azure/azure-api-management-devops-resource-kit/issues/734',
    ],
    wayOut: 'Start the link with https://, or send the text itself in a format without "link" in its name.',
  },
})

/** The `properties` of a request, unchecked. */
export function sentProperties(request: ArmRequest): JsonObject {
  const properties = fieldOf(request.json(), 'properties')
  return isObject(properties) ? properties : {}
}

export function sentContent(request: ArmRequest): SentContent {
  const properties = sentProperties(request)
  const text = (...names: string[]): string =>
    names.map((name) => fieldOf(properties, name)).find((value) => typeof value === 'string') ?? ''
  // The later names are those of api-versions before 2019.
  const format = text('format', 'contentFormat').toLowerCase()
  const value = text('value', 'contentValue', 'policyContent')
  return { format: format.replace('-link', ''), value, isLink: format.includes('-link') }
}

/** Azure has one `message` for the link of an API, and another for that of a policy. */
export function checkLink(cloud: Cloud, { isLink, value }: SentContent, message: string): void {
  if (!isLink || value === '' || ABSOLUTE_LINK.test(value)) return
  cloud.refuse(linkRules['apim-link-not-absolute'], message, { field: 'representation' })
}

export async function fetchText(cloud: Cloud, link: string): Promise<string> {
  return new TextDecoder().decode(await cloud.fetchLink(link))
}
