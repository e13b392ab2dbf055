// The keys that a token may be signed with: those in the policy, and those of OpenID configurations.

import type { JWK } from 'jose'
import { compactVerify } from 'jose/jws/compact/verify'
import { refuseExcess } from '../../../arm/body.ts'
import { isObject, valueAt } from '../../../common/json.ts'
import { BackendFailure, GatewayFailure } from '../../traffic/failures.ts'
import { readContent } from '../../traffic/messages.ts'
import type { Execution } from '../execution.ts'
import { addressAt, sendTo } from '../forwarding.ts'
import type { Getter, Source } from '../source.ts'

export interface Trust {
  readonly issuer: string
  readonly keys: JWK[]
}

const CONFIGURATION_LIFE_MS = 3_600_000
const TIMEOUT_SECONDS = 30

export function keysIn(source: Source): Getter<JWK[]> {
  const getters = source.children('issuer-signing-keys').flatMap((list) =>
    list.children('key').map((key): Getter<JWK> => {
      const [id, n, e, secret] = [key.fixed('id'), key.text('n'), key.text('e'), key.content()]
      return (execution: Execution): JWK => ({
        ...(id && { kid: id }),
        ...(key.has('n')
          ? { kty: 'RSA', n: n(execution), e: e(execution) }
          : { kty: 'oct', k: Buffer.from(secret(execution), 'base64').toString('base64url') }),
      })
    }),
  )
  return (execution: Execution): JWK[] => getters.map((get) => get(execution))
}

async function fetchJson(execution: Execution, url: string): Promise<unknown> {
  const reply = await sendTo(
    execution,
    addressAt(url),
    { method: 'GET', headers: {}, body: undefined },
    TIMEOUT_SECONDS,
  )
  const host = reply.headers['x-fauxzure-echo']
  if (host) {
    const message = `Fauxzure did not fetch the signing keys from ${host}. Pass --backend ${host}=URL to map it.`
    throw new GatewayFailure(422, 'FauxzureHostNotAllowed', message)
  }
  const content = (await readContent(reply)) ?? Buffer.alloc(0)
  try {
    refuseExcess(content)
    return JSON.parse(reply.status === 200 ? content.toString() : '')
  } catch {
    throw new BackendFailure('The OpenID configuration could not be read.')
  }
}

export async function openIdTrust(execution: Execution, url: string): Promise<Trust> {
  const { openIdConfigurations: known } = execution.host.memory
  const kept = known.get(url, execution.now())
  if (kept) return kept
  const configuration = await fetchJson(execution, url)
  const keys = valueAt(await fetchJson(execution, String(valueAt(configuration, 'jwks_uri'))), 'keys')
  const trust = { issuer: String(valueAt(configuration, 'issuer')), keys: [keys].flat().filter(isObject) }
  known.set(url, trust, execution.now() + CONFIGURATION_LIFE_MS)
  return trust
}

export async function isSignedBy(token: string, keys: readonly JWK[]): Promise<boolean> {
  for (const key of keys) {
    if (await compactVerify(token, { ...key }).catch(() => undefined)) return true
  }
  return false
}
