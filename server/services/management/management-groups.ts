import type { Call, Cloud, Removal, Resource, Service, Write } from '../../arm/door.ts'
import { azureDocs, defineRules, defineType, lastSegment, same, tenantOf } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { textAt } from '../../common/json.ts'

const GROUP = 'Microsoft.Management/managementGroups'
const MAX_LEVELS = 6

const rules = defineRules({ code: 'BadRequest' }, GROUP, {
  'management-group-not-empty': {
    summary: 'A management group is deleted while it holds groups or subscriptions.',
  },
  'management-group-too-deep': {
    summary: 'A management group is placed below itself, or more than six levels below the root.',
    forbids: isTooDeep,
    message: `The hierarchy cannot hold a cycle, or be more than ${MAX_LEVELS} levels deep.`,
    evidence: [azureDocs('includes/management-group-limits')],
  },
})

const groupId = (name: string): string => `/providers/${GROUP}/${name}`

function parentOf(group: Resource | undefined): string | undefined {
  return textAt(group, 'properties.details.parent.id') || undefined
}

function shape({ cloud, resource, previous }: Write): void {
  const tenantId = tenantOf(cloud.request)
  const isRoot = same(resource.name, tenantId)
  const name = lastSegment(parentOf(resource) ?? parentOf(previous) ?? tenantId)
  const parent = cloud.get(groupId(name))
  if (!parent && !same(name, tenantId)) cloud.assume(groupId(name))
  resource.properties = {
    tenantId,
    displayName: resource.properties.displayName ?? previous?.properties.displayName ?? resource.name,
    details: isRoot ? {} : { parent: { id: groupId(name), name, displayName: parent?.properties.displayName ?? name } },
  }
}

function isTooDeep({ cloud, resource }: Write): boolean {
  let above = parentOf(resource)
  for (let level = 0; above && level < MAX_LEVELS; level++) above = parentOf(cloud.get(above))
  return above !== undefined
}

function childrenOf(cloud: Cloud, id: string, withGroups: boolean): object[] {
  const groups = withGroups ? cloud.lookup(`management-parent:${id}`) : []
  return [
    ...groups.map(({ id, name, properties }) => ({ id, type: GROUP, name, displayName: properties.displayName })),
    ...cloud
      .children(id, 'subscriptions')
      .map(({ name }) => ({ id: `/subscriptions/${name}`, type: '/subscriptions', name, displayName: name })),
  ]
}

function read(call: Call): Answer {
  const { cloud, request, id } = call
  if (same(id.name, tenantOf(request)) && !cloud.get(id.key))
    cloud.put(id.id, { properties: { displayName: 'Tenant Root Group' } })
  const group = call.resource
  if (!request.parameter('$expand')?.includes('children')) return ok(group)
  const withGroups = !/childType (eq Subscription|ne ManagementGroup)/i.test(request.parameter('$filter') ?? '')
  return ok({ ...group, properties: { ...group.properties, children: childrenOf(cloud, id.key, withGroups) } })
}

export const managementGroups: Service = {
  rules: [rules],
  types: [
    defineType({
      type: GROUP,
      conventions: { statuses: { remove: 202 }, hasProvisioningState: false },
      lookupKeys: (group: Resource): string[] => [`management-parent:${parentOf(group)}`],
      shape,
      beforeRemove({ cloud, id }: Removal): void {
        if (childrenOf(cloud, id.key, true).length === 0) return
        cloud.refuse(
          rules['management-group-not-empty'],
          `The management group '${id.name}' cannot be deleted because it has children.`,
        )
      },
      endpoints: { GET: read },
    }),
    defineType({
      type: `${GROUP}/subscriptions`,
      conventions: { statuses: {}, polling: { create: 'none', update: 'none' } },
      lookupKeys: ({ name }: Resource): string[] => [`managed-subscription:${name}`],
      // A subscription is in one group at a time.
      effects({ cloud, id }: Write): void {
        for (const other of cloud.lookup(`managed-subscription:${id.name}`))
          if (!same(other.id, id.id)) cloud.remove(other.id)
      },
    }),
  ],
}
