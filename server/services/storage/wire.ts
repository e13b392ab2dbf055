// What the blob, file, queue and table protocols share.

import { parseXml, XmlElement } from '@rgrove/parse-xml'
import { ArmError, type ArmRequest, type Cloud, type Resource } from '../../arm/door.ts'
import { type Answer, headerText, ok } from '../../common/http.ts'
import { escapeXml } from '../../common/xml.ts'

export type StorageService = 'blob' | 'file' | 'queue' | 'table'
export type Metadata = Record<string, string>

export interface StorageCall {
  readonly cloud: Cloud
  readonly request: ArmRequest
  readonly account: Resource<unknown>
  readonly service: StorageService
  /** The method, with HEAD as GET, and the `comp` parameter if there is one: `PUT metadata`. */
  readonly operation: string
}

const METADATA = 'x-ms-meta-'
const MAX_XML_BYTES = 65_536
export const XML_HEADERS = { 'content-type': 'application/xml' }

export function element(name: string, text: string | number): string {
  return `<${name}>${escapeXml(String(text))}</${name}>`
}

export function xmlDocument(root: string, content: string): string {
  return `<?xml version="1.0" encoding="utf-8"?><${root}>${content}</${root}>`
}

export function xmlAnswer(root: string, content: string): Answer {
  return ok(xmlDocument(root, content), { ...XML_HEADERS })
}

/** The elements directly below the body's root, each with its name and its source text. */
export function xmlParts({ http }: ArmRequest): [name: string, xml: string][] {
  if (!http.body?.length) return []
  if (http.body.length > MAX_XML_BYTES) {
    throw new ArmError(413, 'RequestBodyTooLarge', `The request body is over ${MAX_XML_BYTES} bytes.`)
  }
  const text = new TextDecoder().decode(http.body)
  try {
    const children = parseXml(text, { includeOffsets: true }).root?.children ?? []
    return children.flatMap((node) =>
      node instanceof XmlElement ? [[node.name, text.slice(node.start, node.end)]] : [],
    )
  } catch {
    throw new ArmError(400, 'InvalidXmlDocument', 'XML specified is not syntactically valid.')
  }
}

export function metadataOf(request: ArmRequest): Metadata {
  const names = Object.keys(request.http.headers).filter((name) => name.startsWith(METADATA))
  return Object.fromEntries(names.map((name) => [name.slice(METADATA.length), request.header(name) ?? '']))
}

export function metadataHeaders(metadata: Metadata = {}): Record<string, string> {
  const header = (name: string): string => METADATA + name.toLowerCase().replace(/[^\w-]/g, '_')
  return Object.fromEntries(Object.entries(metadata).map(([name, value]) => [header(name), headerText(String(value))]))
}
