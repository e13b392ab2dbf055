// Revisions of an API, and the releases that make one current.

import isEqual from 'fast-deep-equal'
import type { Call, Cloud, Removal, Resource, Service, Write } from '../../../arm/door.ts'
import { defineRules, providerIssue, same } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { defineEntity } from '../entity.ts'
import { listOf } from '../listing.ts'
import { asksFor, entityId, isRequested, parentOf, relativeId } from '../scope.ts'
import { dropSubtree, readSubtree, type Subtree, writeSubtree } from '../subtree.ts'
import { refuseInvalid, refuseUnlessExists, VALIDATION } from '../validation.ts'
import type { Api } from './api.ts'
import { revisionsKey } from './api-rules.ts'
import { currentIdOf, REVISION_CHILD, resolveRevision } from './revision-ids.ts'

interface Release {
  apiId?: string
  createdDateTime?: string
  updatedDateTime?: string
}

/** What all revisions share, with the name that Azure's message has for it. */
const SHARED = {
  displayName: 'Name',
  description: 'Description',
  path: 'Path',
  protocols: 'Protocols',
  type: 'Type',
  apiVersion: 'ApiVersion',
  apiVersionSetId: 'ApiVersionSetId',
} as const
const SHARED_FIELDS = Object.keys(SHARED) as (keyof typeof SHARED)[]

const rules = defineRules(VALIDATION, 'apis', {
  'apim-revision-changes-shared-field': {
    summary: 'A revision that is not current is given its own name, description, path, protocols, type or version.',
    basis: 'reported',
    evidence: [
      'https://github.com/Azure/azure-powershell/issues/9270',
      providerIssue(18093),
      'https://github.com/Azure/apiops/issues/285',
    ],
    wayOut: 'Repeat the values of the current revision, and change them there.',
  },
  'apim-delete-current-revision': {
    summary: 'The current revision of an API is deleted while it has others.',
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/184', 'https://github.com/Azure/apiops-cli/issues/260'],
    wayOut: 'Delete the other revisions first, or the whole API with deleteRevisions=true.',
  },
})

/** `requested` is the revision that the request's path named. The body's `apiRevision` and `isCurrent` do not count. */
export function shapeRevision(write: Write<Api>, requested: string | undefined): void {
  const { cloud, id, resource, previous } = write
  const { properties } = resource
  const current = id.id === currentIdOf(id.id) ? undefined : cloud.get<Api>(currentIdOf(id.id))
  properties.apiRevision = previous?.properties.apiRevision ?? ((isRequested(write) && requested) || '1')
  if (!current) {
    properties.isCurrent = true
    return
  }
  delete properties.isCurrent
  if (properties.apiVersionSetId) {
    properties.apiVersionSetId = cloud.get(entityId(id.id, 'apiVersionSets', properties.apiVersionSetId))?.id ?? ''
  }
  for (const field of SHARED_FIELDS) {
    const [own, shared] = [properties[field], current.properties[field]]
    if (own?.length && !isEqual(own, shared)) {
      const message = `Can't change property ${SHARED[field]} for non-current revision `
      cloud.refuse(rules['apim-revision-changes-shared-field'], message)
    }
    Object.assign(properties, { [field]: shared })
  }
}

export function shareWithRevisions({ cloud, resource }: Write<Api>): void {
  for (const { id, properties } of resource.properties.isCurrent ? cloud.lookup<Api>(revisionsKey(resource.id)) : []) {
    const changed = SHARED_FIELDS.filter((field) => !isEqual(properties[field], resource.properties[field]))
    for (const field of changed) {
      cloud.update<Api>(id, (revision) => Object.assign(revision.properties, { [field]: resource.properties[field] }))
    }
  }
}

export function removeRevisions({ cloud, id }: Removal<Api>): void {
  const others = cloud.lookup(revisionsKey(id.id))
  if (others.length > 0 && !asksFor(cloud, 'deleteRevisions')) {
    cloud.refuse(rules['apim-delete-current-revision'], 'Cannot delete the current revision of an API.')
  }
  for (const other of others) cloud.remove(other.id)
}

export function listRevisions(call: Call<Api>): Answer {
  const { cloud, resource } = call
  const describe = ({ id, properties }: Resource<Api>): object => {
    const { apiRevision, isCurrent = false, path } = properties
    const { createdAt, updatedAt } = cloud.hidden(id)
    const apiId = `${relativeId(resource.id)};rev=${apiRevision}`
    return {
      id: `${apiId}/revisions/${resource.name};rev=${apiRevision}`,
      apiId,
      apiRevision,
      createdDateTime: createdAt,
      updatedDateTime: updatedAt,
      description: properties.apiRevisionDescription,
      privateUrl: isCurrent ? `/${path}` : `/${path};rev=${apiRevision}`,
      isOnline: true,
      isCurrent,
    }
  }
  return listOf(call, [resource, ...cloud.lookup<Api>(revisionsKey(resource.id))].map(describe))
}

/** A revision with what belongs to it, as it would be stored when current or not. */
function takeRevision(cloud: Cloud, id: string, isCurrent: boolean): Subtree {
  cloud.update<Api>(id, ({ properties }) => {
    if (isCurrent) properties.isCurrent = true
    else delete properties.isCurrent
  })
  const own = cloud.rows.get(id)
  const subtree = readSubtree(cloud, id, REVISION_CHILD)
  if (own) subtree.push(['', own])
  dropSubtree(cloud, subtree)
  return subtree
}

function shapeRelease({ cloud, id, resource: { properties }, previous }: Write<Release>): void {
  const currentId = parentOf(id).id
  const releasedId = resolveRevision(entityId(id.id, 'apis', properties.apiId ?? currentId), cloud)
  refuseUnlessExists(cloud, 'apiId', releasedId)
  if (!same(currentIdOf(releasedId), currentId)) {
    refuseInvalid(cloud, 'apiId', 'A release must name a revision of its own API.')
  } else if (!previous && !same(releasedId, currentId) && cloud.get(releasedId)) {
    const retiredId = `${currentId};rev=${cloud.get<Api>(currentId)?.properties.apiRevision}`
    const [released, retired] = [takeRevision(cloud, releasedId, true), takeRevision(cloud, currentId, false)]
    writeSubtree(cloud, currentId, released)
    writeSubtree(cloud, retiredId, retired)
  }
  properties.apiId = currentId
  properties.createdDateTime ??= cloud.clock.isoNow()
  properties.updatedDateTime = cloud.clock.isoNow()
}

export const releases: Service = {
  rules: [rules],
  types: defineEntity<Release>({ path: 'apis/releases', inWorkspaces: true, shape: shapeRelease }),
}
