import { defineType, type RegisteredBehaviour, type Write } from '../../arm/door.ts'
import { isObject, type Json } from '../../common/json.ts'

/** Azure never gives an extension's protected settings back. */
export function dropProtectedSettings(properties: Json | undefined): void {
  if (isObject(properties)) delete properties.protectedSettings
}

export function extensionsOf(owner: string): RegisteredBehaviour {
  return defineType({
    type: `${owner}/extensions`,
    shape({ resource: { properties }, previous }: Write): void {
      // An update need not say again which extension this is.
      for (const field of ['publisher', 'type', 'typeHandlerVersion']) properties[field] ??= previous?.properties[field]
      dropProtectedSettings(properties)
    },
  })
}
