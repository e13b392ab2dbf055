import { defineType, type Service } from '../../../arm/door.ts'
import { networkType } from '../network-type.ts'

const PROFILE = 'Microsoft.Network/networkProfiles'
const INTERFACE = `${PROFILE}/containerNetworkInterfaceConfigurations`

export const networkProfiles: Service = {
  types: [
    networkType({
      type: PROFILE,
      inline: { containerNetworkInterfaceConfigurations: {} },
      defaults: { properties: { containerNetworkInterfaces: [] } },
    }),
    defineType({ type: INTERFACE, inline: { ipConfigurations: {} } }),
    networkType({
      type: `${INTERFACE}/ipConfigurations`,
      tidiesReferences: true,
      constraints: [{ sameRegion: 'properties.subnet.id' }],
    }),
  ],
}
