import type { Service } from '../../arm/door.ts'
import { customDomains } from './custom-domains.ts'
import { originGroups } from './origins.ts'
import { profilesAndEndpoints } from './profiles.ts'
import { cdnRetirements } from './retirements.ts'
import { routesAndRules } from './routes.ts'
import { secrets } from './secrets.ts'
import { securityPolicies } from './security-policies.ts'

export const cdnServices: readonly Service[] = [
  profilesAndEndpoints,
  originGroups,
  routesAndRules,
  customDomains,
  secrets,
  securityPolicies,
  cdnRetirements,
]
