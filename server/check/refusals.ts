import { isObject, type Json } from '../common/json.ts'
import type { LoggedRequest } from '../logs/requests.ts'

export interface AzureError {
  code: string
  message: string
  /** The nested messages, which Terraform does not show. */
  details: string[]
}

function detailsOf(error: Json | undefined): string[] {
  if (!isObject(error) || !Array.isArray(error.details)) return []
  return error.details.filter(isObject).flatMap((detail) => {
    const text = [detail.code, detail.target, detail.message].filter(Boolean).join(': ')
    return [...(text ? [text] : []), ...detailsOf(detail)]
  })
}

export function errorOf({ error, status }: LoggedRequest): AzureError {
  const { code = String(status), message = '' } = isObject(error) ? error : {}
  return { code: String(code), message: String(message), details: detailsOf(error) }
}

export function isNotFound({ status }: LoggedRequest): boolean {
  return status === 404
}

/** What holds a secret is read with a POST, such as `listKeys`. */
export function isLookUp(request: LoggedRequest): boolean {
  return ['GET', 'HEAD'].includes(request.method) || /\/list\w*$/i.test(pathOf(request))
}

/** A request that failed, other than the look-ups by which a provider learns that something does not exist. */
export function isRefusal(request: LoggedRequest): boolean {
  const failed = request.error !== undefined || request.status >= 400 || request.status === 0
  return failed && !(isNotFound(request) && isLookUp(request))
}

export function pathOf({ url }: LoggedRequest): string {
  return url.replace(/^https:\/\/management\.azure\.com|\?.*/g, '')
}
