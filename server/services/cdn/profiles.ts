import { same } from '../../arm/ids.ts'
import { regions } from '../../arm/regions.ts'
import { azureDocs, providerDocs, providerFile } from '../../arm/rules/evidence.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import { defineType, type Resource, type Service, type Write } from '../../arm/service.ts'
import { digest } from '../../common/digest.ts'
import { acceptWithoutResult } from '../network/actions.ts'
import { presentGlobalLocation } from '../network/delivery/front-door/conventions.ts'
import { hostKey } from '../network/public-addresses.ts'
import {
  CDN_CONVENTIONS,
  FRONT_DOOR,
  frontDoorPart,
  isFrontDoorSku,
  PROFILE,
  replacePatchedSettings,
} from './conventions.ts'

export const ENDPOINT = `${PROFILE}/afdEndpoints`

const rules = defineRules(FRONT_DOOR, '/afdEndpoints', {
  'afd-profile-sku': {
    summary: 'A profile has no SKU, or a write changes its SKU.',
    types: '',
    evidence: [providerDocs('cdn_frontdoor_profile')],
    wayOut: 'Replace the profile.',
  },
  'afd-endpoint-name': {
    summary: 'The name of an endpoint is not up to 46 letters, digits and inner hyphens.',
    evidence: [providerFile('internal/services/cdn/validate/front_door_endpoint_name.go')],
  },
  'afd-endpoint-limit': {
    summary: 'A profile gets more than 10 endpoints, or 25 on Premium.',
    evidence: [azureDocs('includes/front-door-limits')],
  },
})

const profiles = defineType({
  type: PROFILE,
  conventions: CDN_CONVENTIONS,
  // Classic CDN profiles, which share the type, may be in a region.
  regions: ['global', ...regions().map(({ name }) => name)],
  defaults: { tags: {}, properties: { resourceState: 'Active', extendedProperties: {} } },
  shape(write: Write): void {
    const { resource } = write
    replacePatchedSettings(write)
    resource.kind = isFrontDoorSku(resource.sku?.name) ? 'frontdoor' : 'cdn'
    if (resource.kind === 'cdn') return
    resource.properties.frontDoorId ??= write.cloud.random.guid()
    resource.properties.originResponseTimeoutSeconds ??= 30
  },
  check({ cloud, resource: { sku }, previous }: Write): void {
    if (!sku?.name) cloud.refuse(rules['afd-profile-sku'], "Property 'Profile.Sku' is required but it was not set.")
    else if (previous && !same(previous.sku?.name, sku.name)) {
      cloud.refuse(rules['afd-profile-sku'], "Property 'Profile.Sku' is read-only and cannot be changed.")
    }
  },
  present: presentGlobalLocation,
})

const endpoints = defineType({
  type: ENDPOINT,
  defaults: { location: 'global', tags: {}, properties: { enabledState: 'Enabled' } },
  lookupKeys: ({ properties }: Resource): (string | undefined)[] => [hostKey(String(properties.hostName))],
  shape({ id, resource }: Write): void {
    resource.properties.hostName = `${id.name.toLowerCase()}-${digest(id.key).toString('hex', 0, 8)}.z01.azurefd.net`
  },
  check({ cloud, id }: Write): void {
    if (!/^[a-z\d]([a-z\d-]{0,44}[a-z\d])?$/i.test(id.name)) {
      cloud.refuse(rules['afd-endpoint-name'], `The endpoint name ${id.name} is invalid.`)
    }
    const profileId = String(id.parent?.id)
    const limit = same(cloud.get(profileId)?.sku?.name, 'Premium_AzureFrontDoor') ? 25 : 10
    if (cloud.children(profileId, 'afdEndpoints').length > limit) {
      cloud.refuse(rules['afd-endpoint-limit'], `The number of endpoints in the profile exceeds its quota of ${limit}.`)
    }
  },
  present: presentGlobalLocation,
  endpoints: { 'POST purge': acceptWithoutResult },
})

export const profilesAndEndpoints: Service = {
  rules: [rules],
  types: [profiles, endpoints, frontDoorPart(ENDPOINT)],
}
