// How developers and the developer portal sign in.
import { extendType, type Service, type Write } from '../../../arm/door.ts'
import { defineEntity } from '../entity.ts'
import { SERVICE } from '../scope.ts'

interface Delegation {
  url?: string
  validationKey?: string
  subscriptions?: { enabled?: boolean }
  userRegistration?: { enabled?: boolean }
}

function forgetUnusedDelegation({ resource: { properties } }: Write<Delegation>): void {
  if (properties.subscriptions?.enabled || properties.userRegistration?.enabled) return
  delete properties.url
  delete properties.validationKey
}

export const signIn: Service = {
  types: [
    ...defineEntity({
      path: 'portalsettings',
      defaults: { properties: { enabled: false } },
      withheld: ['validationKey'],
    }),
    extendType({ type: `${SERVICE}/portalsettings`, shape: forgetUnusedDelegation }),
    ...defineEntity({
      path: 'identityProviders',
      constraints: [{ required: ['properties.clientId', 'properties.clientSecret'] }],
      withheld: ['clientSecret'],
      shape({ id, resource }: Write): void {
        resource.properties.type ??= id.name
      },
    }),
    ...defineEntity({
      path: 'openidConnectProviders',
      constraints: [
        { required: ['properties.displayName', 'properties.metadataEndpoint', 'properties.clientId'] },
        { field: 'properties.displayName', maxLength: 50 },
      ],
      withheld: ['clientSecret'],
    }),
    ...defineEntity({
      path: 'authorizationServers',
      constraints: [
        { required: ['properties.displayName', 'properties.authorizationEndpoint', 'properties.clientId'] },
        { field: 'properties.displayName', maxLength: 50 },
      ],
      defaults: { properties: { supportState: false } },
      withheld: ['clientSecret', 'resourceOwnerUsername', 'resourceOwnerPassword'],
    }),
  ],
}
