import type { Cloud } from '../../../arm/cloud.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import type { Resource, Service, Write } from '../../../arm/service.ts'
import { defineEntity, rivals } from '../entity.ts'
import { removeLinks } from '../links.ts'
import { isRequested, parentOf } from '../scope.ts'
import { refuseField, VALIDATION } from '../validation.ts'

export interface Parameter {
  name?: string
  description?: string | undefined
  type?: string
  required?: boolean | undefined
  defaultValue?: string | undefined
  values?: string[]
}

export interface Representation {
  contentType?: string
  schemaId?: string | undefined
  typeName?: string | undefined
  formParameters?: Parameter[] | undefined
  examples?: Record<string, { value?: unknown }> | undefined
}

export interface Message {
  statusCode?: number
  description?: string | undefined
  queryParameters?: Parameter[]
  headers?: Parameter[]
  representations?: Representation[]
}

export interface Operation {
  displayName?: string
  description?: string | undefined
  method?: string
  urlTemplate?: string
  templateParameters?: Parameter[]
  request?: Message
  responses?: Message[]
}

const IMPORT_RESTRICTIONS = 'https://learn.microsoft.com/azure/api-management/api-management-api-import-restrictions'

const rules = defineRules(VALIDATION, ['apis/operations', 'apis'], {
  'apim-template-parameter-mismatch': {
    summary: "The parameters in an operation's URL template are not exactly those that it defines.",
    basis: 'reported',
    evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/17488', IMPORT_RESTRICTIONS],
    wayOut: 'Add one template_parameter block for each {name} in url_template.',
  },
  'apim-duplicate-operation': {
    summary: 'Two operations of one API have the same method and URL template.',
    basis: 'reported',
    evidence: [IMPORT_RESTRICTIONS],
  },
})

/** The names in `/orders/{id}?view={view}` or `/{*rest}`. */
export function templateParameters(urlTemplate: string): string[] {
  return [...urlTemplate.matchAll(/\{\*?([^{}]+)\}/g)].map(([, name = '']) => name)
}

/** What tells operations apart. The names of their parameters do not. */
export function signatureOf({ method, urlTemplate = '' }: Operation): string {
  return `${method} ${urlTemplate.replace(/\{(\*?)[^{}]*\}/g, '{$1}')}`.toLowerCase()
}

function signatureKey({ id, properties }: Resource<Operation>): string {
  return `apim-operation:${parentOf(id).key} ${signatureOf(properties)}`
}

export function refuseDuplicateOperation(cloud: Cloud, { method, urlTemplate }: Operation): void {
  const message = `Operation with the same method and URL template already exists: ${method}, ${urlTemplate}`
  refuseField(cloud, rules['apim-duplicate-operation'], 'urlTemplate', message)
}

function fillLists(message: Message): void {
  message.headers ??= []
  message.representations ??= []
  for (const parameter of [...message.headers, ...(message.queryParameters ?? [])]) parameter.values ??= []
}

function shape({ cloud, resource: { properties } }: Write<Operation>): void {
  const { urlTemplate = '', request = {}, responses = [], templateParameters: defined = [] } = properties
  for (const message of [request, ...responses]) fillLists(message)
  for (const parameter of defined) parameter.values ??= []
  const inOrder = (names: string[]): string =>
    names
      .map((name) => name.toLowerCase())
      .sort()
      .join('\n')
  const used = templateParameters(urlTemplate.toLowerCase())
  if (inOrder(used) === inOrder(defined.map(({ name = '' }) => name)) && new Set(used).size === used.length) return
  const message = `All template parameters used in the UriTemplate must be defined in the Operation, and vice-versa: ${urlTemplate}`
  refuseField(cloud, rules['apim-template-parameter-mismatch'], 'templateParameters', message)
}

export const operations: Service = {
  rules: [rules],
  types: defineEntity<Operation>({
    path: 'apis/operations',
    inWorkspaces: true,
    required: ['displayName', 'method', 'urlTemplate'],
    maxLengths: { urlTemplate: 1000 },
    defaults: { properties: { templateParameters: [], responses: [], request: { queryParameters: [] } } },
    lookupKeys: (resource: Resource<Operation>): string[] => [signatureKey(resource)],
    shape,
    check(write: Write<Operation>): void {
      const { cloud, resource } = write
      // An import compares its operations first, since two of them may be trading places.
      if (isRequested(write) && rivals(cloud, signatureKey(resource), resource.id).length > 0) {
        refuseDuplicateOperation(cloud, resource.properties)
      }
    },
    afterRemove: removeLinks,
  }),
}
