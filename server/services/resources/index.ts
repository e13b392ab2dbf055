import type { Service } from '../../arm/door.ts'
import { groups } from './groups.ts'
import { preflight } from './preflight.ts'
import { providers } from './providers.ts'
import { subscriptions } from './subscriptions.ts'
import { tags } from './tags.ts'
import { deployments } from './templates/deployments.ts'
import { groupExport } from './templates/export.ts'

export const resourceServices: readonly Service[] = [
  subscriptions,
  providers,
  groups,
  tags,
  deployments,
  groupExport,
  preflight,
]
