import { type Call, conform, extendType, idOf, RESOURCE_GROUP, type Service } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import type { JsonObject } from '../../../common/json.ts'
import { isTracked } from '../groups.ts'
import { escaped } from './bodies.ts'

function exportGroup({ cloud, request, id }: Call): Answer {
  const wanted = new Set([request.json().resources ?? '*'].flat().map((one) => String(one).toLowerCase()))
  const resources = cloud
    .held(id.id)
    .filter((resource) => isTracked(resource) && (wanted.has('*') || wanted.has(resource.id.toLowerCase())))
    .map((resource) => {
      const type = cloud.type(idOf(resource.id).type)
      const { id: _, etag: __, ...body } = conform(cloud.view(resource.id) as JsonObject, type, resource.name, 'PUT')
      return escaped({ ...body, type: type.name, apiVersion: type.apiVersion, name: resource.name })
    })
  const $schema = 'https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#'
  return ok({ template: { $schema, contentVersion: '1.0.0.0', parameters: {}, variables: {}, resources } })
}

export const groupExport: Service = {
  types: [extendType({ type: RESOURCE_GROUP, endpoints: { 'POST exportTemplate': exportGroup } })],
}
