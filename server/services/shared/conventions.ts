import type { Service } from '../../arm/door.ts'

/** These answer every write when it is done, and keep no `provisioningState`. */
const IMMEDIATE = { polling: { create: 'none', update: 'none', patch: 'none' }, hasProvisioningState: false } as const

export const neighbourConventions: Service = {
  conventions: {
    'Microsoft.Authorization': { ...IMMEDIATE, assumesScope: true },
    'Microsoft.Insights': IMMEDIATE,
  },
}

/** How most services answer `checkNameAvailability` for a name that cannot be had. */
export function nameUnavailable(reason: string, message: string): object {
  return { nameAvailable: false, reason, message }
}
