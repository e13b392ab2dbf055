// What a service answers beside its entities.
import { type Call, displayRegion, type Handler } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { listOf } from '../listing.ts'
import type { ServiceProperties } from './model.ts'
import { tierOf, tiers } from './tiers.ts'

type ServiceCall = Call<ServiceProperties>

function regionsOf({ resource }: ServiceCall): string[] {
  return [resource, ...(resource.properties.additionalLocations ?? [])].map(({ location = '' }) =>
    displayRegion(location),
  )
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
  'GET regions': (call: ServiceCall): Answer =>
    listOf(
      call,
      regionsOf(call).map((name, index) => ({ name, isMasterRegion: index === 0, isDeleted: false })),
    ),
  'GET skus': listSkus,
  'GET issues'(call: ServiceCall): Answer {
    const { cloud, id } = call
    return listOf(
      call,
      cloud.children(id.id, 'apis').flatMap((api) => cloud.children(api.id, 'issues')),
    )
  },
  'GET privateLinkResources': (call: ServiceCall): Answer => ok({ value: [privateLinkResource(call)] }),
  'GET privateLinkResources/Gateway': (call: ServiceCall): Answer => ok(privateLinkResource(call)),
  'POST applynetworkconfigurationupdates': ({ cloud, id, accepted }: ServiceCall): Answer =>
    accepted(cloud.view(id.key)),
}
