import type { ArmRequest, Call, Cloud, Removal, Resource, ResourceId, Service, Write } from '../../arm/door.ts'
import { ArmError, azureDocs, defineRules, defineType, listAnswer, same } from '../../arm/door.ts'
import { stableGuid } from '../../common/digest.ts'
import { type Answer, ok } from '../../common/http.ts'
import type { JsonObject } from '../../common/json.ts'
import { lazyData } from '../../package-files.ts'
import { rootOf, scopedList } from '../shared/scoped-lists.ts'

const DEFINITION = 'Microsoft.Authorization/roleDefinitions'
const DEFINITION_PATH = /\/providers\/Microsoft\.Authorization\/roleDefinitions\/([^/]+)\/?$/i
const ACTIONS = new Map([
  ['Owner', ['*']],
  ['Contributor', ['*']],
  ['Reader', ['*/read']],
])

/** The common built-in roles: the GUID of each, by its name. */
const builtInRoles: () => Record<string, string> = lazyData('neighbours/roles.json')

const rules = defineRules({ status: 409 }, DEFINITION, {
  'role-name-taken': {
    summary: 'Another role of the tenant has this name.',
    forbids: hasNamesake,
    stage: 'shape',
    code: 'RoleDefinitionWithSameNameExists',
    message: 'A custom role with the same name already exists in this directory. Use a different name.',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/pull/3913'],
  },
  'role-delete-assigned': {
    summary: 'A custom role is deleted while it is assigned.',
    code: 'RoleDefinitionHasAssignments',
    evidence: [azureDocs('articles/role-based-access-control/troubleshooting')],
  },
})

type Role = Pick<Resource, 'name' | 'type' | 'properties'>

/** A role is one for the whole tenant, and its ID names the subscription from which it is seen. */
export function roleIdFrom(scope: string, guid: string): string {
  return `${rootOf(scope)}/providers/${DEFINITION}/${guid}`
}

function builtIn(roleName: string, guid: string): Role {
  const permissions = [{ actions: ACTIONS.get(roleName) ?? [], notActions: [], dataActions: [], notDataActions: [] }]
  const properties = { roleName, type: 'BuiltInRole', description: '', assignableScopes: ['/'], permissions }
  return { name: guid, type: DEFINITION, properties }
}

function allBuiltIn(): Role[] {
  return Object.entries(builtInRoles()).map(([roleName, guid]) => builtIn(roleName, guid))
}

function roleWithGuid(cloud: Cloud, guid: string): Role | undefined {
  return cloud.lookup(`role:${guid}`)[0] ?? allBuiltIn().find(({ name }) => same(name, guid))
}

function heldRoleNamed(cloud: Cloud, roleName: string): Role | undefined {
  return (
    allBuiltIn().find(({ properties }) => same(String(properties.roleName), roleName)) ??
    cloud.lookup(`role-name:${roleName}`)[0]
  )
}

function hasNamesake({ cloud, resource }: Write): boolean {
  const namesake = heldRoleNamed(cloud, String(resource.properties.roleName))
  return namesake !== undefined && !same(namesake.name, resource.name)
}

/** Any name has a role, with a made-up GUID if the emulator does not hold it. */
export function roleByName(cloud: Cloud, roleName: string): Role {
  return heldRoleNamed(cloud, roleName) ?? builtIn(roleName, stableGuid('role', roleName.toLowerCase()))
}

/** A role that the emulator does not hold may be a rarer built-in one, or the tenant's own. */
export function assumeRole(cloud: Cloud, guid: string, roleName = guid): void {
  if (roleWithGuid(cloud, guid)) return
  const assumed = cloud.table<string>('assumed-roles')
  if (!assumed.get(guid.toLowerCase())) assumed.set(guid.toLowerCase(), roleName)
  cloud.assume(`The role ${assumed.get(guid.toLowerCase())}`)
}

function list(cloud: Cloud, request: ArmRequest): Answer {
  const [, field, wanted = ''] = /^(roleName|type) eq '(.*)'$/i.exec(request.parameter('$filter') ?? '') ?? []
  const seenFromScope = (role: Role): object => ({ ...role, id: roleIdFrom(request.path, role.name) })
  if (same(field, 'roleName')) {
    const role = roleByName(cloud, wanted)
    assumeRole(cloud, role.name, wanted)
    return ok({ value: [seenFromScope(role)] })
  }
  const roles = [...allBuiltIn(), ...cloud.ofType(DEFINITION)]
  if (!field) return listAnswer(request, roles, seenFromScope)
  // This `type` is the role's own, not that of the resource.
  return ok({ value: roles.filter(({ properties }) => same(String(properties.type), wanted)).map(seenFromScope) })
}

function roleNotFound({ name }: ResourceId): ArmError {
  return new ArmError(
    404,
    'RoleDefinitionDoesNotExist',
    `The specified role definition with ID '${name}' does not exist.`,
  )
}

function read({ cloud, request, id }: Call): Answer {
  const assumedName = cloud.table<string>('assumed-roles').get(id.name.toLowerCase())
  const role = roleWithGuid(cloud, id.name) ?? (assumedName === undefined ? undefined : builtIn(assumedName, id.name))
  if (!role) throw roleNotFound(id)
  return ok({ ...role, id: roleIdFrom(request.path, role.name) })
}

const definitionList = scopedList(DEFINITION, list)

function storedRolePath(path: string, cloud: Cloud): string {
  const [, guid = ''] = DEFINITION_PATH.exec(path) ?? []
  return cloud.lookup(`role:${guid}`)[0]?.id ?? roleIdFrom(path, guid)
}

export const roleDefinitions: Service = {
  rules: [rules],
  ...definitionList,
  aliases: [...definitionList.aliases, { paths: DEFINITION_PATH, resolve: storedRolePath }],
  types: [
    defineType({
      type: DEFINITION,
      conventions: { statuses: { create: 201, update: 201 }, childNotFound: roleNotFound },
      lookupKeys: ({ name, properties }: Resource): string[] => [`role:${name}`, `role-name:${properties.roleName}`],
      shape({ cloud, resource, previous }: Write<JsonObject>): void {
        const updatedOn = cloud.clock.isoNow()
        Object.assign(resource.properties, {
          type: 'CustomRole',
          createdOn: previous?.properties.createdOn ?? updatedOn,
          updatedOn,
        })
      },
      afterRemove({ cloud, id }: Removal): void {
        if (cloud.lookup(`assigns:${id.name}`).length === 0) return
        cloud.refuse(
          rules['role-delete-assigned'],
          `There are existing role assignments referencing role (id: ${id.name}).`,
        )
      },
      endpoints: { GET: read },
    }),
  ],
}
