// Cookie-based affinity, which keeps a caller with one host of a pool.
import { same } from '../../arm/ids.ts'
import { digest } from '../../common/digest.ts'
import type { Part } from '../../services/network/delivery/application-gateway/model.ts'
import { type Call, cookieOf, headerValues, type Reply, setHeader } from '../traffic/messages.ts'

export const affinityMark = (host: string): string => digest('affinity', host).toString('hex', 0, 16)

export function affinityCookieOf({ properties }: Part): string | undefined {
  const isOn = same(String(properties.cookieBasedAffinity), 'Enabled')
  return isOn ? String(properties.affinityCookieName || 'ApplicationGatewayAffinity') : undefined
}

export function keepAffinity(settings: Part, host: string, call: Call, { headers }: Reply): void {
  const name = affinityCookieOf(settings)
  if (!name || cookieOf(call.headers, name) === affinityMark(host)) return
  const value = `${affinityMark(host)}; Path=/`
  const crossSite = call.scheme === 'https' ? [`${name}CORS=${value}; SameSite=None; Secure`] : []
  setHeader(headers, 'set-cookie', [...headerValues(headers, 'set-cookie'), `${name}=${value}`, ...crossSite])
}
