// API Management gives one code, `ValidationError`, for nearly every refusal, and puts the cause in `details`.

import type { Cloud } from '../../arm/cloud.ts'
import type { ErrorExtras } from '../../arm/errors.ts'
import { defineRules, type Rule, type RuleConventions } from '../../arm/rules/rule.ts'
import type { Write } from '../../arm/service.ts'
import { SERVICE } from './scope.ts'

export const GENERAL_MESSAGE = 'One or more fields contain incorrect values:'

/** For rules that answer 400 `ValidationError`. A row's types are those below the service, such as `apis`. */
export const VALIDATION: RuleConventions = { typePrefix: `${SERVICE}/`, code: 'ValidationError' }

export function fieldDetails(target: string, message: string): ErrorExtras {
  return { details: [{ code: 'ValidationError', target, message }] }
}

/** Refuses with the general message, which is all that Terraform prints, and the cause as a detail. */
export function refuseField(cloud: Cloud, rule: Rule, target: string, message: string, extras?: ErrorExtras): void {
  cloud.refuse(rule, GENERAL_MESSAGE, { ...fieldDetails(target, message), ...extras })
}

export const validationRules = defineRules(VALIDATION, '*', {
  'apim-invalid-field': {
    summary: 'A field or a name is missing, too long, or outside the values that the API specification allows.',
    basis: 'inferred',
    evidence: ['https://www.npmjs.com/package/@azure/arm-apimanagement'],
  },
  'apim-missing-entity': {
    summary: 'An entity is written below, or refers to, an API, product, user or other entity that does not exist.',
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/329'],
    wayOut: 'Refer to the other resource by an attribute, so that Terraform creates it first.',
  },
  'apim-resource-id-not-a-url': {
    summary: 'The resourceId of a back end or a cache is a bare resource ID, where Azure wants a URL.',
    types: ['backends', 'caches'],
    basis: 'reported',
    evidence: [
      'https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/internal/services/apimanagement/api_management_redis_cache_resource.go',
    ],
    wayOut: 'Put https://management.azure.com in front of the ID.',
  },
})

export function checkResourceUrl({ cloud, resource }: Write<{ resourceId?: unknown }>): void {
  const { resourceId } = resource.properties
  if (!resourceId || /^https?:\/\//i.test(String(resourceId))) return
  refuseField(
    cloud,
    validationRules['apim-resource-id-not-a-url'],
    'resourceId',
    'Value should represent absolute http URL',
  )
}

export function refuseUnlessExists(cloud: Cloud, target: string, id: string): void {
  if (!cloud.get(id))
    refuseField(cloud, validationRules['apim-missing-entity'], target, 'Entity with specified identifier not found')
}
