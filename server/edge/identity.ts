import { DEFAULT_SUBSCRIPTION_ID, DEFAULT_TENANT_ID } from '../arm/caller.ts'
import { stableGuid } from '../common/digest.ts'

/** Who a child process is signed in as. Any other credentials work just as well. */
export const DEFAULT_ACCOUNT = {
  subscriptionId: DEFAULT_SUBSCRIPTION_ID,
  tenantId: DEFAULT_TENANT_ID,
  clientId: '00000000-0000-4000-8000-000000000003',
  clientSecret: 'fauxzure',
} as const

export const GUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

/** The same on every run, so that a plan which holds it stays empty. */
export function objectIdOf(clientIdOrUserName: string): string {
  return stableGuid('principal', clientIdOrUserName.toLowerCase())
}

/** A tenant is named by its ID, by a domain, or by an alias such as `common`. */
export function tenantIdOf(name: string): string {
  if (GUID.test(name)) return name.toLowerCase()
  return name.includes('.') ? stableGuid('tenant', name.toLowerCase()) : DEFAULT_ACCOUNT.tenantId
}
