// What a virtual machine and the model of a scale set have in common.

import { type Cloud, defineRules, type Reference } from '../../arm/door.ts'
import { fillDefaults } from '../../common/json.ts'

export interface AttachedDisk {
  name?: string
  lun?: number
  osType?: string
  caching?: string
  createOption?: string
  deleteOption?: string
  diskSizeGB?: number
  vhd?: object
  managedDisk?: { id?: string; storageAccountType?: string }
}

export interface MachineProfile {
  osProfile?: {
    adminPassword?: string
    customData?: string
    windowsConfiguration?: object
    linuxConfiguration?: object
  }
  storageProfile?: { imageReference?: { publisher?: string }; osDisk?: AttachedDisk; dataDisks?: AttachedDisk[] }
}

export const profileRules = defineRules({}, 'Microsoft.Compute/*', {
  'compute-dangling-reference': {
    summary: 'A virtual machine or a scale set refers to a network interface, subnet or disk that does not exist.',
    status: 404,
    code: 'NotFound',
  },
})

export function refuseMissing({ target }: Reference, cloud: Cloud): void {
  cloud.refuse(profileRules['compute-dangling-reference'], `Resource ${target} not found.`)
}

/** Providers send an empty object for no capabilities, and Azure answers with none. */
export function dropEmptyCapabilities(properties: { additionalCapabilities?: object }): void {
  if (Object.keys(properties.additionalCapabilities ?? {}).length === 0) delete properties.additionalCapabilities
}

/** Takes out the secrets, and fills in what the image would decide. */
export function shapeProfile({ osProfile, storageProfile }: MachineProfile): void {
  delete osProfile?.adminPassword
  delete osProfile?.customData
  if (!storageProfile) return
  const isWindows = osProfile?.windowsConfiguration || /windows/i.test(storageProfile.imageReference?.publisher ?? '')
  const osDisk = isWindows ? { osType: 'Windows', diskSizeGB: 127 } : { osType: 'Linux', diskSizeGB: 30 }
  // The provider sends 0 for a size that it leaves to the image.
  if (storageProfile.osDisk?.diskSizeGB === 0) delete storageProfile.osDisk.diskSizeGB
  fillDefaults(storageProfile, { osDisk: { ...osDisk, createOption: 'FromImage', caching: 'ReadWrite' } })
}
