// What all parts of a Front Door profile share.
import type { RegisteredBehaviour, Write } from '../../arm/door.ts'
import { extendType, isWithin, referencesOf, topLevelOf } from '../../arm/door.ts'
import { fieldOf, isObject, valueAt } from '../../common/json.ts'
import { PARTS, PROFILE, partRules } from './conventions.ts'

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

export const frontDoorParts: RegisteredBehaviour[] = Object.entries(PARTS).map(([part, ownerField]) =>
  extendType({
    type: PROFILE + part,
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
  }),
)
