import type { Cloud, Resource, Service } from '../../../../arm/door.ts'
import { networkType } from '../../network-type.ts'
import { CIRCUIT_PEERING } from '../type-names.ts'

const ROUTE_FILTER = 'Microsoft.Network/routeFilters'

export const routeFilters: Service = {
  types: [
    networkType({
      type: ROUTE_FILTER,
      inline: { rules: { segment: 'routeFilterRules' } },
      constraints: [{ inUse: true }],
      present({ id, properties }: Resource, cloud: Cloud): void {
        for (const { source, path } of cloud.referrers(id, CIRCUIT_PEERING)) {
          const field = path.includes('ipv6') ? 'ipv6Peerings' : 'peerings'
          properties[field] = [properties[field] ?? [], { id: source.id }].flat()
        }
      },
    }),
    networkType({
      type: `${ROUTE_FILTER}/routeFilterRules`,
      constraints: [{ required: ['properties.access', 'properties.routeFilterRuleType'] }, { maxPerParent: 1 }],
    }),
  ],
}
