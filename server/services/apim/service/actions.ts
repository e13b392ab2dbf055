// What a service answers beside its entities.
import { type Call, displayRegion, type Handler } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { listOf } from '../listing.ts'
import type { ServiceProperties } from './model.ts'
import { tierOf, tiers } from './tiers.ts'

type ServiceCall = Call<ServiceProperties>

function listRegions(call: ServiceCall): Answer {
  const places = [call.resource, ...(call.resource.properties.additionalLocations ?? [])]
  const names = places.map(({ location = '' }) => displayRegion(location))
  const regions = names.map((name, index) => ({ name, isMasterRegion: index === 0, isDeleted: false }))
  return listOf(call, regions)
}

function listSkus({ resource }: ServiceCall): Answer {
  const reachable = tiers.all.filter((tier) => tier.generation === tierOf(resource).generation)
  const value = reachable.map(({ name, maxUnits }) => ({
    resourceType: resource.type,
    sku: { name },
    capacity: { minimum: 1, maximum: maxUnits, default: 1, scaleType: maxUnits > 1 ? 'automatic' : 'none' },
  }))
  return ok({ value })
}

function privateLinkResource({ resource }: ServiceCall): object {
  return {
    id: `${resource.id}/privateLinkResources/Gateway`,
    name: 'Gateway',
    type: `${resource.type}/privateLinkResources`,
    properties: { groupId: 'Gateway', requiredMembers: ['Gateway'], requiredZoneNames: ['privateLink.azure-api.net'] },
  }
}

export const serviceActions: Record<string, Handler<ServiceCall>> = {
  'GET regions': listRegions,
  'GET skus': listSkus,
  'GET issues'(call: ServiceCall): Answer {
    const { cloud, id } = call
    const issues = cloud.children(id.id, 'apis').flatMap((api) => cloud.children(api.id, 'issues'))
    return listOf(call, issues)
  },
  'GET privateLinkResources': (call: ServiceCall): Answer => ok({ value: [privateLinkResource(call)] }),
  'GET privateLinkResources/Gateway': (call: ServiceCall): Answer => ok(privateLinkResource(call)),
  'POST applynetworkconfigurationupdates': ({ cloud, id, accepted }: ServiceCall): Answer =>
    accepted(cloud.view(id.key)),
}
