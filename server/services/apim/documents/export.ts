// `GET apis/x?export=true&format=...`. The link that it gives is served here, and stays good for five minutes.

import { ArmError, type Call, type Cloud, type Resource, type RouteCall } from '../../../arm/door.ts'
import { digest } from '../../../common/digest.ts'
import { type Answer, ok } from '../../../common/http.ts'
import type { Api } from '../apis/api.ts'
import { asksFor } from '../scope.ts'
import { refuseInvalid } from '../validation.ts'
import { describeApi } from './description.ts'
import { writeOpenApi, writeSwagger } from './write-openapi.ts'
import { writeWadl, writeWsdl } from './write-xml.ts'

const EXPORT_HOST = 'apimexport.blob.core.windows.net'
const LINK_LIFE_MS = 5 * 60_000
const WRAPPED_FROM = '2021-01-01'

/** By the format asked for, without `-link`. `linkFormat` is what Azure calls the answer. */
const FORMATS = new Map([
  ['openapi', { write: writeOpenApi, extension: 'yaml', linkFormat: 'openapi-link' }],
  ['openapi+json', { write: writeOpenApi, extension: 'json', linkFormat: 'openapi+json-link' }],
  ['swagger', { write: writeSwagger, extension: 'json', linkFormat: 'swagger-link-json' }],
  ['wadl', { write: writeWadl, extension: 'xml', linkFormat: 'wadl-link-json' }],
  ['wsdl', { write: writeWsdl, extension: 'xml', linkFormat: 'wsdl-link+xml' }],
])

function signatureOf(cloud: Cloud, apiId: string, format: string, expiry: string): string {
  return digest(apiId, format, expiry, String(cloud.hidden(apiId).createdAt)).toString('base64url', 0, 32)
}

async function render(cloud: Cloud, api: Resource<Api>, format: string): Promise<string> {
  const { write, extension } = FORMATS.get(format) ?? {}
  const document = write?.(describeApi(cloud, api))
  if (typeof document === 'string') return document
  if (extension === 'json') return JSON.stringify(document, undefined, 2)
  return (await import('../../../common/yaml.ts')).writeYaml(document)
}

export function getApi(call: Call<Api>): Answer | Promise<Answer> {
  const { cloud, request } = call
  if (!asksFor(cloud, 'export')) return call.standard()
  const { id, name, type, properties } = call.resource
  // An unescaped plus sign arrives as a space.
  const asked = (request.parameter('format') ?? '').toLowerCase().replace(' ', '+')
  const format = asked.replace(/-link|-json$/g, '')
  const known = FORMATS.get(format)
  if (!known || (format === 'wsdl' && properties.type !== 'soap')) {
    refuseInvalid(cloud, 'format', `This API cannot be exported in the format '${asked}'.`)
    return call.standard()
  }
  const answerWith = (result: object): Answer =>
    ok(request.apiVersion.isBefore(WRAPPED_FROM) ? { id, ...result } : { id, type, name, properties: result })
  if (!asked.includes('-link')) {
    return render(cloud, call.resource, format).then((text) =>
      answerWith({ format: asked, value: known.extension === 'json' ? JSON.parse(text) : text }),
    )
  }
  const se = new Date(cloud.clock.now() + LINK_LIFE_MS).toISOString()
  const query = new URLSearchParams({ api: id, format, se, sig: signatureOf(cloud, id, format, se) })
  const file = encodeURIComponent(`${properties.displayName}.${known.extension}`.toWellFormed())
  return answerWith({ format: known.linkFormat, value: { link: `https://${EXPORT_HOST}/api-export/${file}?${query}` } })
}

async function download({ cloud, request: { query } }: RouteCall): Promise<Answer> {
  const [id = '', format = '', expiry = ''] = ['api', 'format', 'se'].map((name) => query.get(name) ?? '')
  const api = cloud.get<Api>(id)
  if (!api || query.get('sig') !== signatureOf(cloud, id, format, expiry) || expiry < cloud.clock.isoNow()) {
    throw new ArmError(403, 'AuthenticationFailed', 'The signature of the link is wrong or has expired.')
  }
  return ok(await render(cloud, api, format), { 'content-type': 'application/octet-stream' })
}

export const exportLinks = { hosts: [EXPORT_HOST], handle: download }
