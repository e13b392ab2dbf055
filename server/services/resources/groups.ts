import type { ArmRequest, Cloud, Resource, ResourceRecord, RouteCall, Service, Write } from '../../arm/door.ts'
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

const rules = defineRules({ extras: { fromResourceManager: true } }, RESOURCE_GROUP, {
  'group-region-unknown': {
    summary: 'A resource group is created in a region that does not exist.',
    code: 'LocationNotAvailableForResourceGroup',
    basis: 'recorded',
  },
  'group-location-changed': {
    summary: 'An existing resource group is written with another location.',
    immutable: 'location',
    stage: 'after-check',
    status: 409,
    code: 'InvalidResourceGroupLocation',
    message: "Invalid resource group location '{value}'. The Resource group already exists in location '{previous}'.",
    evidence: ['https://github.com/Azure/azure-cli/issues/22242'],
  },
  'group-name-invalid': {
    summary: 'A resource group name is over 90 characters long, ends in a full stop, or holds a forbidden character.',
    field: 'name',
    stage: 'after-check',
    cases: [
      {
        maxLength: 90,
        message: "The provided resource group name '{name}' is longer than the maximum length of '{max}'.",
      },
      { pattern: /[^.]$/, message: "The provided resource group name '{name}' cannot end with a period." },
    ],
    code: 'InvalidResourceGroup',
  },
})

function checkGroup({ cloud, resource: { name, location = '' } }: Write): void {
  if (!findRegion(location)) {
    const available = regions().map((region) => region.name)
    cloud.refuse(
      rules['group-region-unknown'],
      `The provided location '${location}' is not available for resource group. List of available regions is '${available.join(',')}'.`,
    )
  }
  const forbidden = [...new Set(name.match(FORBIDDEN_IN_NAME))].join('')
  if (forbidden) {
    cloud.refuse(
      rules['group-name-invalid'],
      `The provided resource group name '${name}' has these invalid characters: '${forbidden}'. The name can only be a letter, digit, '-', '.', '(', ')' or '_'.`,
    )
  }
}

/** Resource Manager tracks only what has a location, and knows only its envelope. */
function listResources(cloud: Cloud, request: ArmRequest, scope: string): Answer {
  const tracked = cloud.rows
    .below(scope)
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
  types: [
    defineType({
      type: RESOURCE_GROUP,
      conventions: { polling: { remove: 'location' } },
      check: checkGroup,
    }),
  ],
  routes: {
    'GET /subscriptions/{subscription}/resources': ({ cloud, request, params }: RouteCall): Answer =>
      listResources(cloud, request, `/subscriptions/${params.subscription}`),
    'GET /subscriptions/{subscription}/resourceGroups/{group}/resources': ({
      cloud,
      request,
      params,
    }: RouteCall): Answer => {
      const group = requireResource(cloud, idOf(`/subscriptions/${params.subscription}/resourceGroups/${params.group}`))
      return listResources(cloud, request, group.id)
    },
  },
}
