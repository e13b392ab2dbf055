import { type Constraint, defineRules, type Resource, same, type Write } from '../../../arm/door.ts'
import { valueAt } from '../../../common/json.ts'
import { displayNameKey, entityRules, rivals } from '../entity.ts'
import { entityId, serviceIdOf } from '../scope.ts'
import { tiers } from '../service/tiers.ts'
import { mayBeUrl } from '../usage.ts'
import { refuseUnlessExists, VALIDATION } from '../validation.ts'
import type { Api } from './api.ts'
import { currentIdOf, revisionIn } from './revision-ids.ts'

export const apiRules = defineRules(VALIDATION, 'apis', {
  'apim-duplicate-api-path': {
    summary: 'Two APIs share a path, and are not different versions in one version set.',
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/712', 'https://github.com/Azure/azure-powershell/issues/11027'],
    wayOut: 'Give each API its own path, or put both into one version set.',
  },
})

export const API_CONSTRAINTS: readonly Constraint[] = [
  { required: ['properties.protocols', 'properties.displayName'] },
  { field: 'properties.path', maxLength: 400 },
  { field: 'properties.serviceUrl', maxLength: 2000 },
  { field: ['properties.apiVersion', 'properties.apiRevision'], maxLength: 100 },
  { field: 'properties.apiRevisionDescription', maxLength: 256 },
  { field: 'properties.type', oneOf: ['soap', 'websocket', 'graphql', 'odata', 'grpc', 'mcp', 'a2a'] },
  {
    when: { 'properties.serviceUrl': true },
    needs: ({ resource }: Write<Api>): boolean => mayBeUrl(resource.properties.serviceUrl),
    target: 'serviceUrl',
    message: "Invalid field 'serviceUrl' specified: it must be an absolute URL.",
  },
  { field: 'properties.path', pattern: /^[^{}?#]*$/, message: 'Invalid value of the Web API URL suffix.' },
  {
    when: { 'properties.type': 'websocket' },
    tier: tiers.having('hasWebSockets'),
    target: 'type',
    message: 'WebSocket APIs are not supported in the {tier} tier.',
  },
  {
    forbids: { 'properties.authenticationSettings.oAuth2': true, 'properties.authenticationSettings.openid': true },
    target: 'authenticationSettings',
    message: "Cannot have both 'oAuth2' and 'openid' set.",
  },
]

/** Finds the current revisions of the APIs that a service has under a path. */
function apiPathKey(serviceId: string, path: string | undefined): string {
  return `apim-path:${serviceIdOf(serviceId)}/${path ?? ''}`
}

/** Finds the revisions of an API that are not current. */
export function revisionsKey(apiId: string): string {
  return `apim-revisions:${currentIdOf(apiId)}`
}

export function apiLookupKeys({ id, properties }: Resource<Api>): string[] {
  if (!properties.isCurrent) return [revisionsKey(id)]
  return [apiPathKey(id, properties.path), displayNameKey(id, 'apis', properties.displayName)]
}

function checkAuthentication({ cloud, id, resource }: Write<Api>): void {
  const { oAuth2, openid } = resource.properties.authenticationSettings ?? {}
  for (const [collection, name] of [
    ['authorizationServers', oAuth2?.authorizationServerId],
    ['openidConnectProviders', openid?.openidProviderId],
  ] as const) {
    if (name) refuseUnlessExists(cloud, 'authenticationSettings', entityId(serviceIdOf(id.id), collection, name))
  }
}

/** A revision that is copied under another API's ID inherits its source's display name, and both may keep it. */
function claimsName({ cloud, resource: { properties }, previous, sent }: Write<Api>): boolean {
  if (!previous) {
    const inherits = valueAt(sent, 'properties.sourceApiId') && !valueAt(sent, 'properties.displayName')
    return !inherits || !revisionIn(cloud.request?.path ?? '')
  }
  const { isCurrent, displayName, apiVersionSetId } = previous.properties
  return !isCurrent || displayName !== properties.displayName || apiVersionSetId !== properties.apiVersionSetId
}

export function checkApi(write: Write<Api>): void {
  checkAuthentication(write)
  const { cloud, resource } = write
  const { id, properties } = resource
  if (!properties.isCurrent) return
  const isSibling = (other: Api): boolean => same(other.apiVersionSetId, properties.apiVersionSetId)
  // A WebSocket API is reached by another scheme, so it may share its path with one that is not.
  const clashes = ({ properties: other }: Resource<Api>): boolean =>
    (other.type === 'websocket') === (properties.type === 'websocket') &&
    (!isSibling(other) || same(other.apiVersion ?? '', properties.apiVersion ?? ''))
  const onPath = rivals<Api>(cloud, apiPathKey(id, properties.path), id).find(clashes)
  if (onPath) {
    const message = `Cannot create API '${resource.name}' with the same Path '${properties.path}' as API '${onPath.name}' unless it's a part of the same version set`
    cloud.refuse(apiRules['apim-duplicate-api-path'], message, { field: 'path' })
  }
  const namesakes = rivals<Api>(cloud, displayNameKey(id, 'apis', properties.displayName), id)
  if (!claimsName(write) || namesakes.every((other) => isSibling(other.properties))) return
  const message = `API with specified name '${properties.displayName}' already exists`
  // Even an import, which is done in the background, is refused at once.
  cloud.refuse(entityRules['apim-duplicate-display-name'], message, { field: 'name', async: false })
}
