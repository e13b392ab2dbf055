import { createPrivateKey, createPublicKey, generateKeyPair, type KeyObject, type webcrypto } from 'node:crypto'
import { promisify } from 'node:util'
import { fingerprint, readOrCreate, userPath } from './user-files.ts'

export const TOKEN_LIFETIME_SECONDS = 3599

interface SigningKey {
  privateKey: KeyObject
  publicKey: webcrypto.JsonWebKey & { kid: string }
}

let signingKey: Promise<SigningKey> | undefined

async function loadSigningKey(): Promise<SigningKey> {
  const pem = await readOrCreate(userPath('token-signing.key'), async () => {
    const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 })
    return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString()
  })
  const publicKey = createPublicKey(pem).export({ format: 'jwk' })
  return {
    privateKey: createPrivateKey(pem),
    publicKey: { ...publicKey, use: 'sig', kid: fingerprint(publicKey.n ?? '') },
  }
}

function currentKey(): Promise<SigningKey> {
  signingKey ??= loadSigningKey()
  return signingKey
}

export async function publicKeys(): Promise<{ keys: webcrypto.JsonWebKey[] }> {
  return { keys: [(await currentKey()).publicKey] }
}

export async function signToken(claims: Record<string, unknown>): Promise<string> {
  const [{ SignJWT }, { privateKey, publicKey }] = await Promise.all([import('jose/jwt/sign'), currentKey()])
  return new SignJWT(claims).setProtectedHeader({ typ: 'JWT', alg: 'RS256', kid: publicKey.kid }).sign(privateKey)
}

/** The claims of a bearer token, unverified, since any caller is welcome. Empty if there is no readable token. */
export async function claimsOf(authorization: string | undefined): Promise<Record<string, unknown>> {
  const { decodeJwt } = await import('jose/jwt/decode')
  try {
    return decodeJwt(authorization?.split(' ')[1] ?? '')
  } catch {
    return {}
  }
}
