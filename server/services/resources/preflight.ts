import type { Cloud, ResourceId, RouteCall, Service } from '../../arm/door.ts'
import { ArmError, errorBody, invalidContent, parseId } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { isObject, type Json, type JsonObject } from '../../common/json.ts'
import { providerPath } from './templates/functions/ids.ts'

function idOfItem(scope: Json | undefined, { type, name }: JsonObject): ResourceId {
  if (typeof scope !== 'string' || typeof type !== 'string' || typeof name !== 'string') {
    throw invalidContent('The scope, and the type and name of each resource, must be given')
  }
  const path = providerPath(type, [name])
  // The scope of a child is its parent, which the type and name give again.
  const topLevelAt = scope.toLowerCase().indexOf(path.toLowerCase().split('/').slice(0, 5).join('/'))
  const id = parseId((topLevelAt < 0 ? scope : scope.slice(0, topLevelAt)) + path)
  if (!id) throw invalidContent('The scope is not a resource ID')
  return id
}

/** At plan time the group or the parent may be still to come. A group is stood in for; without a parent nothing can be told. */
function rehearse(cloud: Cloud, id: ResourceId, body: JsonObject): void {
  cloud.rehearse(() => {
    if (id.group && !cloud.get(id.group.id)) cloud.put(id.group.id, { location: 'westus' })
    if (!id.isChild || cloud.get(id.parent?.id)) cloud.putAsClient(id, body)
  })
}

/** The check that azurerm 5 can ask for while it plans. It meets the same rules as the write, and stores nothing. */
function validateResources({ cloud, request }: RouteCall): Answer {
  const { scope, location, resources } = request.json()
  if (!Array.isArray(resources) || !resources.every(isObject))
    throw invalidContent('resources must be an array of objects')
  const validatedResources = resources.map((item) => {
    const id = idOfItem(scope, item)
    const given = isObject(item.properties) ? item.properties : {}
    // Most resources of the provider send their whole body here, and some only its properties.
    const isWhole = ['properties', 'location', 'sku'].some((field) => field in given)
    try {
      rehearse(cloud, id, { location, ...(isWhole ? given : { properties: given }) })
    } catch (error) {
      if (!(error instanceof ArmError)) throw error
      throw new ArmError(error.status, error.code, error.message, {
        ...error.extras,
        fromResourceManager: true,
        details: error.extras.details ?? [errorBody(error)],
      })
    }
    return id.id
  })
  return ok({ properties: { validatedResources } })
}

export const preflight: Service = {
  routes: { 'POST /providers/Microsoft.Resources/validateResources': validateResources },
}
