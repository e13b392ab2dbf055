import { ArmError, defineType, type Service, type Write } from '../../arm/door.ts'
import type { JsonObject } from '../../common/json.ts'
import { dropProtectedSettings, extensionsOf } from './extensions.ts'
import { dropEmptyCapabilities, type MachineProfile, refuseMissing, shapeProfile } from './profiles.ts'

const SCALE_SET = 'Microsoft.Compute/virtualMachineScaleSets'

interface ScaleSet {
  uniqueId?: string
  additionalCapabilities?: object
  virtualMachineProfile?: MachineProfile & { extensionProfile?: { extensions?: JsonObject[] } }
}

/** A scale set is its model alone: it has no instances. */
export const scaleSets: Service = {
  types: [
    defineType<ScaleSet>({
      type: SCALE_SET,
      conventions: { missingReference: refuseMissing },
      looseReferences: ['identity.userAssignedIdentities'],
      defaults: { properties: { orchestrationMode: 'Uniform' } },
      shape({ cloud, resource: { properties } }: Write<ScaleSet>): void {
        const profile = properties.virtualMachineProfile ?? {}
        properties.uniqueId ??= cloud.random.guid()
        shapeProfile(profile)
        dropEmptyCapabilities(properties)
        if (profile.extensionProfile) profile.extensionProfile.extensions ??= []
        for (const extension of profile.extensionProfile?.extensions ?? []) dropProtectedSettings(extension.properties)
      },
      endpoints: {
        'GET rollingUpgrades/latest'(): never {
          throw new ArmError(404, 'NotFound', 'No rolling upgrade has been started on this scale set.')
        },
      },
    }),
    extensionsOf(SCALE_SET),
  ],
}
