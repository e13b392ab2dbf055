import type { Call, Cloud, Handler } from '../../../../arm/door.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { textAt, valueAt } from '../../../../common/json.ts'
import { setsState } from '../../actions.ts'
import { APPLICATION_GATEWAY, type GatewayProperties, type PartProperties, partsOf } from './model.ts'

type GatewayCall = Call<GatewayProperties>

/** Nothing is probed: every member of the pool counts as healthy. */
function healthOf(cloud: Cloud, poolId: string, settingsId: string): object {
  const { backendAddresses = [], backendIPConfigurations = [] } = cloud.view<PartProperties>(poolId)?.properties ?? {}
  const members = (backendIPConfigurations as { id: string }[]).map(({ id }) => ({
    address: cloud.get(id)?.properties.privateIPAddress,
    ipConfiguration: { id },
  }))
  const listed = backendAddresses.map(({ fqdn, ipAddress }) => ({ address: fqdn ?? ipAddress }))
  const servers = [...listed, ...members].map((server) => ({ ...server, health: 'Healthy' }))
  return { backendHttpSettings: { id: settingsId }, servers }
}

/** The settings with which rules, path maps and path rules use a pool. */
function settingsUsedWith(cloud: Cloud, poolId: string): string[] {
  const ids = cloud.referrers(poolId).map(({ source: { properties } }) => {
    const settings =
      valueAt(properties, 'backendHttpSettings.id') ?? valueAt(properties, 'defaultBackendHttpSettings.id')
    return cloud.get(settings as string | undefined)?.id
  })
  return [...new Set(ids)].filter((id) => id !== undefined)
}

export const gatewayActions: Readonly<Record<string, Handler<GatewayCall>>> = {
  'POST start': setsState('operationalState', 'Running'),
  'POST stop': setsState('operationalState', 'Stopped'),
  'POST backendhealth'({ cloud, id, accepted }: GatewayCall): Answer {
    const backendAddressPools = partsOf(cloud, id.id, 'backendAddressPools').map((pool) => ({
      backendAddressPool: { id: pool.id },
      backendHttpSettingsCollection: settingsUsedWith(cloud, pool.id).map((settings) =>
        healthOf(cloud, pool.id, settings),
      ),
    }))
    return accepted({ backendAddressPools })
  },
  'POST getBackendHealthOnDemand'({ cloud, request, accepted }: GatewayCall): Answer {
    const idAt = (field: string): string => textAt(request.json(), `${field}.id`)
    const poolId = idAt('backendAddressPool')
    const backendHealthHttpSettings = healthOf(cloud, poolId, idAt('backendHttpSettings'))
    return accepted({ backendAddressPool: { id: poolId }, backendHealthHttpSettings })
  },
  'GET privateLinkResources'({ cloud, resource }: GatewayCall): Answer {
    const frontEnds = partsOf(cloud, resource.id, 'frontendIPConfigurations')
    const value = frontEnds
      .filter(({ properties }) => properties.privateLinkConfiguration)
      .map(({ name }) => ({
        name,
        id: `${resource.id}/privateLinkResources/${name}`,
        type: `${APPLICATION_GATEWAY}/privateLinkResources`,
        properties: { groupId: name, requiredMembers: [name], requiredZoneNames: [] },
      }))
    return ok({ value })
  },
}
