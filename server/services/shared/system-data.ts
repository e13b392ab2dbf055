import { claimOf, type Write } from '../../arm/door.ts'
import { valueAt } from '../../common/json.ts'

/** For `shape`: who created and last changed a resource, and when. */
export function stampSystemData({ cloud, resource, previous }: Write<unknown>, byType = 'User'): void {
  const lastModifiedAt = cloud.clock.isoNow()
  const lastModifiedBy = claimOf(cloud.request, 'appid')
  resource.systemData = {
    createdBy: valueAt(previous, 'systemData.createdBy') ?? lastModifiedBy,
    createdByType: byType,
    createdAt: valueAt(previous, 'systemData.createdAt') ?? lastModifiedAt,
    lastModifiedBy,
    lastModifiedByType: byType,
    lastModifiedAt,
  }
}
