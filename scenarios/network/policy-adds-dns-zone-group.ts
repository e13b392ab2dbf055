import { type Cloud, type ResourceId, same } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { zoneNameFor } from '../../server/services/network/core/private-link/targets.ts'
import { hostAddressesOf, ZONE_GROUP } from '../../server/services/network/core/private-link/zone-groups.ts'

interface Params {
  resourceGroup: string
}

const ZONE = 'Microsoft.Network/privateDnsZones'

function zoneIdFor(cloud: Cloud, endpoint: ResourceId, host: string, group: string): string {
  const name = zoneNameFor(host)
  const held = cloud.ofType(ZONE).find((zone) => same(zone.name, name))
  return held?.id ?? `/subscriptions/${endpoint.subscription}/resourceGroups/${group}/providers/${ZONE}/${name}`
}

export const policyAddsDnsZoneGroup = defineScenario<Params>({
  name: 'policy-adds-dns-zone-group',
  summary: 'A DeployIfNotExists policy gives a DNS zone group to each private endpoint that has none, some time after.',
  symptom: 'The next plan removes a private_dns_zone_group that nobody wrote, and the DNS records vanish with it.',
  wayOut: 'List private_dns_zone_group in lifecycle.ignore_changes.',
  types: [ZONE_GROUP],
  basis: 'reported',
  evidence: [
    'https://github.com/aztfmod/terraform-azurerm-caf/issues/1204',
    'https://github.com/Azure/terraform-azurerm-avm-res-keyvault-vault/issues/32',
  ],
  seenOn: ['4.74.0'],
  parameters: {
    resourceGroup: { default: 'central-dns', description: 'The group of a zone that the emulator does not hold' },
  },
  onRequest({ cloud, request, params, recall, remember, fire }: ScenarioContext<Params>): undefined {
    const endpoint = request.isRead && request.collection ? request.id : undefined
    if (!endpoint || cloud.children(endpoint.key, 'privateDnsZoneGroups').length > 0) return
    const [host] = hostAddressesOf(cloud, endpoint.key)
    if (!host) return
    // The policy takes minutes, so the client's own read after its write still finds no group.
    const wasSeenWithout = recall<boolean>(endpoint.key)
    remember(endpoint.key, wasSeenWithout ? undefined : true)
    if (!wasSeenWithout || !fire()) return
    const properties = { privateDnsZoneId: zoneIdFor(cloud, endpoint, host.fqdn, params.resourceGroup) }
    cloud.put(`${endpoint.id}/privateDnsZoneGroups/deployedByPolicy`, {
      properties: { privateDnsZoneConfigs: [{ name: 'policy', properties }] },
    })
  },
})
