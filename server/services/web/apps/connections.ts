import { defineType, type Service, type Write } from '../../../arm/door.ts'
import { isObject, valueAt } from '../../../common/json.ts'

/** Service Connector's links from an app to a store. The settings that Azure adds to the app are left out. */
export const connections: Service = {
  types: [
    defineType({
      type: 'Microsoft.ServiceLinker/linkers',
      conventions: { statuses: { remove: 202 } },
      secrets: ['properties.authInfo.secretInfo.value', 'properties.authInfo.certificate'],
      shape({ resource: { properties } }: Write): void {
        const secretInfo = valueAt(properties, 'authInfo.secretInfo')
        if (isObject(secretInfo)) delete secretInfo.value
      },
    }),
  ],
}
