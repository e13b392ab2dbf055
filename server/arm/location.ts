import { RESOURCE_GROUP } from './ids.ts'
import { compactRegion, findRegion, regions } from './regions.ts'
import type { ResourceType } from './resource-type.ts'
import { defineRules } from './rules/rule.ts'
import type { Write } from './service.ts'

const RESOURCE_MANAGER = { extras: { fromResourceManager: true } }

export const locationRules = defineRules(RESOURCE_MANAGER, '*', {
  'location-required': {
    summary: 'A resource that lives in a region is created without a location.',
    status: 400,
    code: 'LocationRequired',
    basis: 'reported',
    evidence: ['https://github.com/Azure/bicep/issues/2311'],
  },
  'region-not-offered-for-type': {
    summary: 'The region does not exist, or does not offer the resource type.',
    status: 400,
    code: 'LocationNotAvailableForResourceType',
    basis: 'reported',
    evidence: ['https://github.com/Azure/static-web-apps/issues/443', 'https://github.com/Azure/azure-dev/issues/305'],
    wayOut: 'Choose one of the regions that the message lists.',
  },
  'location-changed': {
    summary: 'An existing resource is written with another location.',
    status: 409,
    code: 'InvalidResourceLocation',
    basis: 'reported',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/70422'],
  },
})

function needsLocation({ id }: Write, type: ResourceType): boolean {
  const hasField = type.catalogue.fieldsOf(type.modelFor(id.name))?.get('location')?.isReadOnly === false
  return !id.isChild && (type.conventions.needsLocation ?? (hasField && id.parent === id.group))
}

/** Brings the location into its compact form, and applies Resource Manager's rules on it. */
export function settleLocation(write: Write, type: ResourceType): void {
  const { cloud, id, resource, previous } = write
  if (resource.location) resource.location = compactRegion(resource.location)
  const { location } = resource
  if (id.isChild || id.type === RESOURCE_GROUP) return
  if (!location) {
    if (needsLocation(write, type))
      cloud.refuse(locationRules['location-required'], 'The location property is required for this definition.')
  } else if (previous?.location) {
    if (compactRegion(previous.location) === location) return
    cloud.refuse(
      locationRules['location-changed'],
      `The resource '${id.name}' already exists in location '${previous.location}' in resource group '${id.group?.name}'. A resource with the same name cannot be created in location '${location}'. Please select a new resource name.`,
    )
  } else if (type.isModelled) {
    const offered = type.behaviours.find((behaviour) => behaviour.regions)?.regions
    if (offered ? offered.includes(location) : findRegion(location)) return
    const available = offered ?? regions().map((region) => region.name)
    cloud.refuse(
      locationRules['region-not-offered-for-type'],
      `The provided location '${location}' is not available for resource type '${type.name}'. List of available regions for the resource type is '${available.join(',')}'.`,
    )
  }
}
