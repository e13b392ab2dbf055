import type { Cloud, Resource } from '../../../arm/door.ts'
import type { JsonObject } from '../../../common/json.ts'
import type { Api } from '../apis/api.ts'
import { type Operation, type Parameter, templateParameters } from '../apis/operations.ts'
import { serviceIdOf } from '../scope.ts'
import { objectIn } from './data.ts'

export interface DescribedOperation extends Operation {
  readonly name: string
  readonly path: string
  readonly tags: string[]
  readonly parameters: (Parameter & { readonly place: 'path' | 'query' | 'header' })[]
}

/** An API as its callers see it, from which each format is written. */
export interface Description {
  readonly api: Api
  /** On the service's own gateway. */
  readonly url: string
  readonly operations: readonly DescribedOperation[]
  /** JSON schemas by name. */
  readonly schemas: JsonObject
  readonly xmlSchemas: readonly string[]
}

function describeOperation(cloud: Cloud, { id, name, properties }: Resource<Operation>): DescribedOperation {
  const [path = ''] = (properties.urlTemplate ?? '').split('?')
  const inPath = new Set(templateParameters(path))
  const { queryParameters = [], headers = [] } = properties.request ?? {}
  const parameters: DescribedOperation['parameters'] = [
    ...(properties.templateParameters ?? []).map((one) => ({
      ...one,
      required: true,
      place: inPath.has(one.name ?? '') ? ('path' as const) : ('query' as const),
    })),
    ...queryParameters.map((one) => ({ ...one, place: 'query' as const })),
    ...headers.map((one) => ({ ...one, place: 'header' as const })),
  ]
  const tags = cloud.children(id, 'tags').map((link) => String(cloud.view(link.id)?.properties.displayName))
  return { ...properties, name, path: `/${path.replace(/^\//, '').replace('{*', '{')}`, tags, parameters }
}

export function describeApi(cloud: Cloud, { id, properties: api }: Resource<Api>): Description {
  const documents = cloud.children(id, 'schemas').map(({ properties }) => objectIn(properties.document))
  const schemas = documents.map(({ definitions, components }) => objectIn(definitions ?? objectIn(components).schemas))
  const bySegment = cloud.get(api.apiVersionSetId)?.properties.versioningScheme === 'Segment'
  const parts = [cloud.get(serviceIdOf(id))?.properties.gatewayUrl, api.path, bySegment && api.apiVersion]
  return {
    api,
    url: parts.filter(Boolean).join('/'),
    operations: cloud.children<Operation>(id, 'operations').map((operation) => describeOperation(cloud, operation)),
    schemas: Object.fromEntries(schemas.flatMap(Object.entries)),
    xmlSchemas: documents.flatMap(({ value }) => (typeof value === 'string' && /^\s*</.test(value) ? value : [])),
  }
}
