// The text that a request brings, in its body or behind a link.
import type { ArmRequest, Cloud } from '../../../arm/door.ts'
import { fieldOf, isObject, type JsonObject } from '../../../common/json.ts'

export interface SentContent {
  /** In lower case, without `-link`. */
  readonly format: string
  readonly value: string
  readonly isLink: boolean
}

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

export async function fetchText(cloud: Cloud, link: string): Promise<string> {
  return new TextDecoder().decode(await cloud.fetchLink(link))
}
