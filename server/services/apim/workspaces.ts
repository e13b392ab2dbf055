// Workspaces, and the workspace gateways that serve them, which are resources of their own.
import { defineType, displayRegion, type Resource, type Service, type Write } from '../../arm/door.ts'
import { digest } from '../../common/digest.ts'
import { defineEntity } from './entity.ts'
import { parentOf } from './scope.ts'
import { titles } from './service/built-ins.ts'
import { refuseUnlessExists } from './validation.ts'

const WORKSPACE_GATEWAY = 'Microsoft.ApiManagement/gateways'

export const workspaces: Service = {
  types: [
    ...defineEntity({
      path: 'workspaces',
      constraints: [{ required: 'properties.displayName' }],
      effects({ cloud, id, previous }: Write): void {
        if (previous) return
        for (const name of Object.keys(titles().notifications)) cloud.put(`${id.id}/notifications/${name}`, {})
      },
    }),
    defineType({
      type: WORKSPACE_GATEWAY,
      defaults: { sku: { capacity: 1 }, properties: { virtualNetworkType: 'None', targetProvisioningState: '' } },
      shape({ cloud, resource: { properties } }: Write): void {
        properties.createdAtUtc ??= cloud.clock.isoNow()
      },
      present(view: Resource): void {
        view.location = displayRegion(view.location ?? '')
      },
    }),
    defineType({
      type: `${WORKSPACE_GATEWAY}/configConnections`,
      shape({ cloud, id, resource: { properties } }: Write): void {
        const workspaceGateway = cloud.get(parentOf(id).key)
        const label = `${workspaceGateway?.name}-${digest(id.key).toString('hex', 0, 8)}`.toLowerCase()
        properties.defaultHostname = `${label}.gateway.${workspaceGateway?.location}-01.azure-api.net`
        const workspaceId = String(properties.sourceId)
        if (cloud.knows(workspaceId)) refuseUnlessExists(cloud, 'sourceId', workspaceId)
      },
    }),
  ],
}
