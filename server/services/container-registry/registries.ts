import { type Call, defineType, type Resource, type Service, WorldwideNames, type Write } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { type KeyPair, keepKeyPair } from '../shared/access-keys.ts'
import { nameUnavailable } from '../shared/conventions.ts'

const names = new WorldwideNames({ keyOf: (name: string): string => `registry:${name}` })

export const registries: Service = {
  types: [
    defineType({
      type: 'Microsoft.ContainerRegistry/registries',
      conventions: { needsLocation: true },
      defaults: { properties: { adminUserEnabled: false, publicNetworkAccess: 'Enabled', zoneRedundancy: 'Disabled' } },
      lookupKeys: ({ name }: Resource): string[] => [names.keyOf(name)],
      shape(write: Write): void {
        const { resource } = write
        resource.sku = { ...resource.sku, tier: resource.sku?.name }
        resource.properties.loginServer = `${resource.name.toLowerCase()}.azurecr.io`
        keepKeyPair(32)(write)
      },
      endpoints: {
        'POST listCredentials'({ cloud, resource }: Call): Answer {
          const { primaryKey, secondaryKey } = cloud.hidden<KeyPair>(resource.id)
          const passwords = [
            { name: 'password', value: primaryKey },
            { name: 'password2', value: secondaryKey },
          ]
          return ok({ username: resource.name, passwords })
        },
      },
    }),
  ],
  routes: {
    'POST /subscriptions/{subscription}/providers/Microsoft.ContainerRegistry/checkNameAvailability': names.check({
      AlreadyExists: (name: string): object =>
        nameUnavailable('AlreadyExists', `The registry ${name} is already in use.`),
    }),
  },
}
