// A deleted service is kept for 48 hours with all its entities, until it is restored or purged.

import type { ArmRequest, Cloud, Removal, Resource, ResourceId, RouteCall, Service, Write } from '../../../arm/door.ts'
import { ArmError, defineRules, defineType, displayRegion, isWithin, listAnswer, same } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { cloneJson, type JsonObject, valueAt } from '../../../common/json.ts'
import { SERVICE } from '../scope.ts'
import { readSubtree, type Subtree, writeSubtree } from '../subtree.ts'
import { ENTITIES } from './backups.ts'
import { type ApiManagement, OF_SERVICE, type ServiceProperties } from './model.ts'

export interface DeletedService {
  serviceId: string
  deletionDate: string
  scheduledPurgeDate: string
}

interface Remains {
  service: ApiManagement
  entities: Subtree
}

const DELETED_SERVICE = 'Microsoft.ApiManagement/locations/deletedservices'
const SOFT_DELETE_FROM = '2020-06-01'
const RETENTION_MS = 48 * 3_600_000

const rules = defineRules(OF_SERVICE, SERVICE, {
  'apim-nothing-to-restore': {
    summary: 'A service is restored, but none of that name was deleted in that group and region.',
    evidence: ['https://learn.microsoft.com/azure/api-management/soft-delete'],
  },
})

function isKept(cloud: Cloud, { properties }: Resource<DeletedService>): boolean {
  return properties.scheduledPurgeDate > cloud.clock.isoNow()
}

/** The soft-deleted service that still holds a name, in any subscription. */
export function deletedServiceNamed(cloud: Cloud, name: string): Resource<DeletedService> | undefined {
  return cloud.lookup<DeletedService>(`apim-deleted:${name}`).find((deleted) => isKept(cloud, deleted))
}

export function keepDeletedService({ cloud, id, resource, cause }: Removal<ServiceProperties>): void {
  if (cause === 'request' && cloud.apiVersion.isBefore(SOFT_DELETE_FROM)) return
  const { location } = resource
  const properties = {
    serviceId: resource.id,
    deletionDate: cloud.clock.isoNow(),
    scheduledPurgeDate: new Date(cloud.clock.now() + RETENTION_MS).toISOString(),
  }
  const remains: Remains = { service: resource, entities: readSubtree(cloud, resource.id, ENTITIES) }
  const path = `providers/Microsoft.ApiManagement/locations/${location}/deletedservices/${id.name}`
  cloud.put(`/subscriptions/${id.subscription}/${path}`, { location, properties }, remains as unknown as JsonObject)
}

export function isRestore({ sent }: Pick<Write, 'sent'>): boolean {
  return String(valueAt(sent, 'properties.restore')) === 'true'
}

/** For `shape`. A restore ignores the rest of its request, and takes all from the deleted service. */
export function restoreIfAsked({ cloud, id, resource, previous, sent }: Write<ServiceProperties>): void {
  delete resource.properties.restore
  if (previous || !isRestore({ sent })) return
  const deleted = deletedServiceNamed(cloud, id.name)
  const { service, entities = [] } = deleted ? cloud.hidden<Remains>(deleted.id) : {}
  if (service && same(service.id, id.id) && service.location === resource.location) {
    Object.assign(resource, cloneJson(service))
    writeSubtree(cloud, resource.id, entities)
  } else {
    const message = `There is no deleted service ${id.name} to restore in this group and region.`
    cloud.refuse(rules['apim-nothing-to-restore'], message)
  }
}

/** For `effects`: a name belongs to one service, live or deleted. */
export function forgetDeletedService({ cloud, id }: Write<ServiceProperties>): void {
  for (const deleted of cloud.lookup(`apim-deleted:${id.name}`)) cloud.remove(deleted.id)
}

function listDeleted({ cloud, request, params }: RouteCall): Answer {
  const deleted = cloud
    .ofType<DeletedService>(DELETED_SERVICE)
    .filter((one) => isWithin(one.id, `/subscriptions/${params.subscription}`) && isKept(cloud, one))
  return listAnswer(request, deleted, ({ id }) => cloud.view(id) ?? {})
}

export const deletedServices: Service = {
  rules: [rules],
  routes: { 'GET /subscriptions/{subscription}/providers/Microsoft.ApiManagement/deletedservices': listDeleted },
  guard({ id }: ArmRequest, cloud: Cloud): void {
    const deleted = same(id?.type, DELETED_SERVICE) ? cloud.get<DeletedService>(id?.key) : undefined
    if (deleted && !isKept(cloud, deleted)) throw notDeleted(id as ResourceId)
  },
  types: [
    defineType<DeletedService>({
      type: DELETED_SERVICE,
      conventions: { childNotFound: notDeleted, hasProvisioningState: false, polling: { remove: 'location' } },
      looseReferences: ['properties.serviceId'],
      lookupKeys: ({ name }: Resource<DeletedService>): string[] => [`apim-deleted:${name}`],
      present(view: Resource<DeletedService>): void {
        view.type = 'Microsoft.ApiManagement/deletedservices'
        view.location = displayRegion(view.location ?? '')
      },
    }),
  ],
}

function notDeleted({ name }: ResourceId): ArmError {
  return new ArmError(404, 'ServiceNotFound', `Api service does not exist: ${name}`)
}
