import { generateKeyPair, type KeyObject } from 'node:crypto'
import { promisify } from 'node:util'
import type { JsonObject } from '../../common/json.ts'
import { type Bundle, badParameter, type Items } from './items.ts'

const generate = promisify(generateKeyPair)
const RSA_SIZES = [2048, 3072, 4096]
const CURVES = new Map([...['P-256', 'P-384', 'P-521'].map((name) => [name, name] as const), ['P-256K', 'secp256k1']])

/** `wanted` is the body of a new key, or the `key_props` of a certificate's policy. */
export function generateKeys({
  kty,
  key_size,
  crv,
}: JsonObject): Promise<{ publicKey: KeyObject; privateKey: KeyObject }> {
  const modulusLength = Number(key_size ?? 2048)
  const namedCurve = CURVES.get(String(crv || 'P-256'))
  if ((kty === 'RSA' || kty === 'RSA-HSM') && RSA_SIZES.includes(modulusLength))
    return generate('rsa', { modulusLength })
  if ((kty === 'EC' || kty === 'EC-HSM') && namedCurve) return generate('ec', { namedCurve })
  throw badParameter('Invalid kty, key_size or crv value.')
}

/** Only the public half is kept, since no operation here needs the other. */
export function addKey(
  keys: Items,
  name: string,
  sent: JsonObject,
  publicKey: KeyObject,
  version = keys.newVersion(),
): Bundle {
  const { kty, crv, n, e, x, y } = publicKey.export({ format: 'jwk' })
  const operations = ['sign', 'verify', ...(kty === 'RSA' ? ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'] : [])]
  const identity = { kid: keys.url(name, version), kty: sent.kty ?? kty, key_ops: sent.key_ops ?? operations }
  const key = { ...identity, crv: crv?.replace('secp256k1', 'P-256K'), n, e, x, y }
  return keys.add(name, sent, { key, managed: sent.managed }, version)
}

export function rotationPolicyOf(keys: Items, name: string): JsonObject {
  const notify = { trigger: { timeBeforeExpiry: 'P30D' }, action: { type: 'Notify' } }
  return {
    lifetimeActions: [notify],
    attributes: {},
    ...keys.require(name).policy,
    id: keys.url(name, 'rotationpolicy'),
  }
}
