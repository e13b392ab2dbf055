// Authorization providers, their connections and access policies. Another back end serves them, with habits of its own.

import type { Cloud, RegisteredBehaviour, Resource, ResourceId, Service, Write } from '../../../arm/door.ts'
import { ArmError, displayRegion, idOf, lastSegment } from '../../../arm/door.ts'
import { isObject, type JsonObject, valueAt } from '../../../common/json.ts'
import { defineEntity } from '../entity.ts'
import { serviceIdOf } from '../scope.ts'

const REDIRECT_URL = 'https://authorization-manager.consent.azure-apim.net/redirect/apim'
const LABELS: Record<string, string> = { authorizationproviders: 'api', authorizations: 'connection' }

function childNotFound({ type, name }: ResourceId): ArmError {
  const label = LABELS[lastSegment(type).toLowerCase()] ?? 'access policy'
  return new ArmError(404, 'AuthorizationGatewayNotFoundException', `Cannot find ${label} with name ${name}.`)
}

/** Parameters come back with a lower-case initial, and without the secret. */
function withoutSecret(parameters: JsonObject): JsonObject {
  const kept = Object.entries(parameters).filter(([name]) => !/secret$/i.test(name))
  return Object.fromEntries(kept.map(([name, value]) => [name.charAt(0).toLowerCase() + name.slice(1), value]))
}

function define(path: string, shape?: (write: Write) => void): RegisteredBehaviour[] {
  return defineEntity({
    path,
    conventions: { childNotFound, etag: undefined, statuses: { create: 200 } },
    ...(shape && { shape }),
    present(view: Resource, cloud: Cloud): void {
      view.location = displayRegion(cloud.get(serviceIdOf(view.id))?.location ?? '')
      // Azure ends the type of an access policy, and of no other, with a slash.
      if (path.endsWith('accessPolicies')) view.type += '/'
    },
  })
}

function shapeProvider({ id, resource: { properties } }: Write): void {
  const sent = Object.entries(valueAt(properties, 'oauth2.grantTypes') ?? {})
  const grantTypes = Object.fromEntries(sent.map(([name, one]) => [name, isObject(one) ? withoutSecret(one) : one]))
  properties.oauth2 = { redirectUrl: `${REDIRECT_URL}/${idOf(serviceIdOf(id.id)).name}`, grantTypes }
}

/** Only a person can give consent, so a connection that needs it is never authenticated. */
function shapeConnection({ resource: { properties } }: Write): void {
  if (isObject(properties.parameters)) properties.parameters = withoutSecret(properties.parameters)
  const needsConsent = properties.oauth2grantType !== 'ClientCredentials'
  properties.status = needsConsent ? 'Error' : 'Connected'
  if (needsConsent) properties.error = { code: 'Unauthenticated', message: 'This connection is not authenticated.' }
}

export const credentialManager: Service = {
  types: [
    ...define('authorizationProviders', shapeProvider),
    ...define('authorizationProviders/authorizations', shapeConnection),
    ...define('authorizationProviders/authorizations/accessPolicies'),
  ],
}
