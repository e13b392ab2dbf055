import { isObject } from '../common/json.ts'
import type { ArmRequest } from './request.ts'

/** For a client that names no subscription or tenant of its own. */
export const DEFAULT_SUBSCRIPTION_ID = '00000000-0000-4000-8000-000000000001'
export const DEFAULT_TENANT_ID = '00000000-0000-4000-8000-000000000002'

/** A claim of the caller's token, such as `oid`. Any credentials are accepted, so the token is read and not verified. */
export function claimOf(request: ArmRequest | undefined, name: string): string | undefined {
  const payload = request?.header('authorization')?.split('.')[1] ?? ''
  try {
    const claims: unknown = JSON.parse(Buffer.from(payload, 'base64url').toString())
    return isObject(claims) && typeof claims[name] === 'string' ? claims[name] : undefined
  } catch {
    return undefined
  }
}

export function tenantOf(request: ArmRequest | undefined): string {
  return claimOf(request, 'tid') ?? DEFAULT_TENANT_ID
}
