// The keys with which another owner connects to a circuit or a port.

import type { Cloud, RegisteredBehaviour, Resource, Write } from '../../../../arm/door.ts'
import { defineType, extendType } from '../../../../arm/door.ts'

interface AuthorizationProperties {
  authorizationKey?: string
  authorizationUseStatus?: string
  [userField: string]: string | undefined
}

const redeemedKey = (key: string | undefined): string | undefined => key && `express-route-authorization:${key}`

/** Makes the `authorizationKey` of a type put the authorization that issued it in use. */
export function redeemsAuthorization(type: string): RegisteredBehaviour {
  return extendType<AuthorizationProperties>({
    type,
    lookupKeys: ({ properties }: Resource<AuthorizationProperties>): (string | undefined)[] => [
      redeemedKey(properties.authorizationKey),
    ],
  })
}

/** The authorizations of a circuit or a port. `userField` names what has redeemed one. */
export function authorizationsOf(owner: string, userField: string): RegisteredBehaviour {
  return defineType<AuthorizationProperties>({
    type: `${owner}/authorizations`,
    shape({ cloud, resource, previous }: Write<AuthorizationProperties>): void {
      resource.properties.authorizationKey = previous?.properties.authorizationKey ?? cloud.random.guid()
    },
    present({ properties }: Resource<AuthorizationProperties>, cloud: Cloud): void {
      const [user] = cloud.lookup(redeemedKey(properties.authorizationKey) ?? '')
      properties.authorizationUseStatus = user ? 'InUse' : 'Available'
      properties[userField] = user?.id
    },
  })
}
