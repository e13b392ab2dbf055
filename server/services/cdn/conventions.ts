import type {
  Cloud,
  Conventions,
  Reference,
  RegisteredBehaviour,
  Removal,
  RuleConventions,
  Write,
} from '../../arm/door.ts'
import {
  defineRules,
  extendType,
  isWithin,
  lastSegment,
  providerDocs,
  providerIssue,
  referencesOf,
  topLevelOf,
} from '../../arm/door.ts'
import { fieldOf, isObject, valueAt } from '../../common/json.ts'
import { FRONT_DOOR_CONVENTIONS } from '../network/delivery/front-door/conventions.ts'
import { refuseWhileReferenced } from '../shared/relations.ts'

export const PROFILE = 'Microsoft.Cdn/profiles'

/** For the rules of Front Door Standard and Premium. A row's types follow the profile's, as `/secrets` does. */
export const FRONT_DOOR: RuleConventions = { typePrefix: PROFILE, code: 'BadRequest', basis: 'inferred' }

export const partRules = defineRules(FRONT_DOOR, '/*', {
  'afd-dangling-reference': {
    summary: 'A route, rule, domain or policy names something that does not exist, or a part of another profile.',
  },
  'afd-wrong-profile-sku': {
    summary: 'A part of Front Door is created in a classic CDN profile.',
    evidence: [providerIssue(20162)],
  },
  'afd-delete-in-use': {
    summary:
      'An origin group, rule set, domain, endpoint or secret is deleted while another part of the profile uses it.',
    evidence: [providerDocs('cdn_frontdoor_custom_domain_association')],
    wayOut:
      'Remove the reference first. For a custom domain, azurerm_cdn_frontdoor_custom_domain_association does that.',
  },
})

export const CDN_CONVENTIONS: Partial<Conventions> = {
  ...FRONT_DOOR_CONVENTIONS,
  missingReference: ({ target }: Reference, cloud: Cloud): void =>
    cloud.refuse(partRules['afd-dangling-reference'], `The referenced resource ${target} was not found.`),
}

export function isFrontDoorSku(name: string | undefined): boolean {
  return /_AzureFrontDoor$/i.test(name ?? '')
}

/** A PATCH replaces each group of settings that it names. Providers rely on that to clear a setting. */
export function replacePatchedSettings({ method, sent, resource }: Write<object>): void {
  const patch = valueAt(sent, 'properties')
  if (method !== 'PATCH' || !isObject(patch)) return
  for (const [name, settings] of Object.entries(resource.properties)) {
    const patched = fieldOf(patch, name)
    if (!isObject(settings) || !isObject(patched)) continue
    const named = new Set(Object.keys(patched).map((key) => key.toLowerCase()))
    for (const key of Object.keys(settings)) if (!named.has(key.toLowerCase())) delete settings[key]
  }
}

/** What all parts of a Front Door profile share. `ownerField` is where a part repeats its parent's name. */
export function frontDoorPart(type: string, ownerField = 'profileName'): RegisteredBehaviour {
  return extendType({
    type,
    defaults: { properties: { deploymentStatus: 'NotStarted' } },
    shape(write: Write): void {
      replacePatchedSettings(write)
      write.resource.properties[ownerField] = write.id.parent?.name
    },
    check({ cloud, id, resource }: Write): void {
      const profile = topLevelOf(id)
      if (!isFrontDoorSku(cloud.get(profile.key)?.sku?.name)) {
        cloud.refuse(
          partRules['afd-wrong-profile-sku'],
          `That action isn't allowed in profile ${profile.name}, which is no Front Door profile.`,
        )
      }
      for (const { target } of referencesOf(resource)) {
        if (!/\/providers\/Microsoft\.Cdn\/profiles\//i.test(target) || isWithin(target, profile.id)) continue
        cloud.refuse(
          partRules['afd-dangling-reference'],
          `The referenced resource ${target} is not in profile ${profile.name}.`,
        )
      }
    },
    afterRemove(removal: Removal): void {
      const message = ([user = '']: string[]): string =>
        `This resource is still associated with ${lastSegment(user)} (${user}). Please delete the association first before deleting this resource.`
      refuseWhileReferenced(removal, partRules['afd-delete-in-use'], message, ({ source }) =>
        isWithin(source.type, PROFILE),
      )
    },
  })
}
