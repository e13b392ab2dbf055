import type { Resource, ResourceRecord, RouteCall, Service, Write } from '../../arm/door.ts'
import {
  defineRules,
  defineType,
  findRegion,
  idOf,
  listAnswer,
  RESOURCE_GROUP,
  regions,
  requireResource,
} from '../../arm/door.ts'
import type { Answer } from '../../common/http.ts'

const FORBIDDEN_IN_NAME = /[^\p{L}\p{Nd}_().-]/gu

function unknownRegion({ resource: { location = '' } }: Write): object | undefined {
  if (findRegion(location)) return undefined
  const names = regions().map(({ name }) => name)
  return { location, available: names.join(',') }
}

const rules = defineRules({ extras: { fromResourceManager: true } }, RESOURCE_GROUP, {
  'group-region-unknown': {
    summary: 'A resource group is created in a region that does not exist.',
    forbids: unknownRegion,
    code: 'LocationNotAvailableForResourceGroup',
    message:
      "The provided location '{found.location}' is not available for resource group. List of available regions is '{found.available}'.",
    basis: 'recorded',
  },
  'group-location-changed': {
    summary: 'An existing resource group is written with another location.',
    immutable: 'location',
    status: 409,
    code: 'InvalidResourceGroupLocation',
    message: "Invalid resource group location '{value}'. The Resource group already exists in location '{previous}'.",
    evidence: ['https://github.com/Azure/azure-cli/issues/22242'],
  },
  'group-name-invalid': {
    summary: 'A resource group name is over 90 characters long, ends in a full stop, or holds a forbidden character.',
    field: 'name',
    cases: [
      {
        forbids: ({ resource }: Write): string => [...new Set(resource.name.match(FORBIDDEN_IN_NAME))].join(''),
        message:
          "The provided resource group name '{name}' has these invalid characters: '{found}'. The name can only be a letter, digit, '-', '.', '(', ')' or '_'.",
      },
      {
        maxLength: 90,
        message: "The provided resource group name '{name}' is longer than the maximum length of '{max}'.",
      },
      { pattern: /[^.]$/, message: "The provided resource group name '{name}' cannot end with a period." },
    ],
    code: 'InvalidResourceGroup',
  },
})

/** Resource Manager tracks only what has a location, and knows only its envelope. */
function listResources({ cloud, request, params }: RouteCall): Answer {
  const subscription = `/subscriptions/${params.subscription}`
  const group = params.group && requireResource(cloud, idOf(`${subscription}/resourceGroups/${params.group}`))
  const tracked = cloud.rows
    .below(group ? group.id : subscription)
    .filter(({ resource }) => isTracked(resource))
    .sort((first, second) => first.position - second.position)
  return listAnswer(request, tracked, ({ resource }: ResourceRecord) => {
    const { id, name, type, location, tags, kind, sku, identity, managedBy, zones, properties } = resource
    const expands = request.parameter('$expand')?.includes('provisioningState')
    const provisioningState = expands ? properties.provisioningState : undefined
    return { id, name, type, location, tags, kind, sku, identity, managedBy, zones, provisioningState }
  })
}

/** Whether Resource Manager counts a resource as one of its group's. */
export function isTracked({ id, location }: Resource): boolean {
  const { parent, group, typeKey } = idOf(id)
  return location !== undefined && parent === group && typeKey !== 'microsoft.resources/deployments'
}

export const groups: Service = {
  rules: [rules],
  types: [defineType({ type: RESOURCE_GROUP, conventions: { polling: { remove: 'location' } } })],
  routes: {
    'GET /subscriptions/{subscription}/resources': listResources,
    'GET /subscriptions/{subscription}/resourceGroups/{group}/resources': listResources,
  },
}
