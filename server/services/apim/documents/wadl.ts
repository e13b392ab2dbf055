import { type Parameter, type Representation, templateParameters } from '../apis/operations.ts'
import { type Element, elementsOf } from '../xml.ts'
import { childOf, childrenOf, documentationOf, localName, schemaOf } from './elements.ts'
import type { ImportedApi, ImportedOperation, ImportOptions } from './model.ts'
import { DocumentError, routeOf, storageLimit } from './model.ts'

function wadlParameters(parameters: readonly Element[], style: string): Parameter[] {
  return parameters
    .filter(({ attributes }) => attributes.style === style)
    .map((parameter) => ({
      name: parameter.attributes.name ?? '',
      description: documentationOf(parameter),
      type: localName(parameter.attributes.type) || 'string',
      required: parameter.attributes.required === 'true' || undefined,
      defaultValue: parameter.attributes.default || undefined,
      values: childrenOf(parameter, 'option').flatMap(({ attributes }) => attributes.value ?? []),
    }))
}

function wadlRepresentations(message: Element | undefined): Representation[] {
  return childrenOf(message, 'representation').map(({ attributes }) => ({ contentType: attributes.mediaType ?? '*/*' }))
}

function wadlOperation(method: Element, path: string, shared: Element[], options: ImportOptions): ImportedOperation {
  const { id, name = 'GET' } = method.attributes
  const request = childOf(method, 'request')
  const parameters = [...shared, ...childrenOf(request, 'param')]
  const declared = new Map(wadlParameters(parameters, 'template').map((parameter) => [parameter.name, parameter]))
  const inPath = templateParameters(path.split('?')[0] ?? '').map((name) => ({
    ...(declared.get(name) ?? { name, type: 'string' }),
    required: true,
  }))
  const { queryParameters, ...route } = routeOf(path, inPath, wadlParameters(parameters, 'query'), options)
  const headers = wadlParameters(parameters, 'header')
  const properties = {
    ...route,
    displayName: childOf(method, 'doc')?.attributes.title ?? id ?? `${path} - ${name}`,
    description: documentationOf(method),
    method: name.toUpperCase(),
    request: { queryParameters, headers, representations: wadlRepresentations(request) },
    responses: childrenOf(method, 'response').map((response) => ({
      statusCode: Number.parseInt(response.attributes.status ?? '', 10) || 200,
      representations: wadlRepresentations(response),
    })),
  }
  return { id, properties }
}

export function readWadl(root: Element, options: ImportOptions): ImportedApi {
  const resources = childOf(root, 'resources')
  if (localName(root.name) !== 'application' || !resources)
    throw new DocumentError('A WADL is an application element that holds resources')
  const size = storageLimit()
  const count = (elements: readonly Element[]): void => {
    for (const { attributes, innerXml } of elements) size.admit([attributes, innerXml])
  }
  const byReference = new Map(
    [...elementsOf(root)]
      .filter(({ attributes }) => attributes.id)
      .map((element) => [`#${element.attributes.id}`, element]),
  )
  const operationsOf = (resource: Element, above: string, inherited: Element[]): ImportedOperation[] => {
    // JAX-RS writes a pattern after the name of a parameter.
    const own = (resource.attributes.path ?? '').replace(/\{\s*([\w.-]+)\s*:[^{}]*\}/g, '{$1}')
    const path = size
      .add(`${above}/${own}`)
      .replace(/\/{2,}/g, '/')
      .replace(/(?<=.)\/$/, '')
    const shared = [...inherited, ...childrenOf(resource, 'param')]
    const methods = childrenOf(resource, 'method').map((one) => byReference.get(one.attributes.href ?? '') ?? one)
    count(shared)
    const templates = shared.filter(({ attributes }) => attributes.style === 'template')
    return [
      ...methods.map((method) => {
        count([method, ...shared])
        return size.admit(wadlOperation(method, path, shared, options))
      }),
      ...childrenOf(resource, 'resource').flatMap((child) => operationsOf(child, path, templates)),
    ]
  }
  return {
    properties: {
      displayName: childOf(root, 'doc')?.attributes.title,
      description: documentationOf(root),
      serviceUrl: resources.attributes.base,
    },
    operations: childrenOf(resources, 'resource').flatMap((resource) => operationsOf(resource, '', [])),
    schema: schemaOf(root, childOf(root, 'grammars')),
  }
}
