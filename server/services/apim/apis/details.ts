// Schemas, resolvers and issues.
import type { Resource, Service, Write } from '../../../arm/door.ts'
import { planNewerBackgroundWrite } from '../conventions.ts'
import { defineEntity } from '../entity.ts'
import { generatedName, parentOf } from '../scope.ts'

export const apiDetails: Service = {
  types: [
    ...defineEntity({
      path: 'apis/schemas',
      inWorkspaces: true,
      constraints: [{ required: 'properties.contentType' }],
      planOperation: planNewerBackgroundWrite,
    }),
    ...defineEntity({
      path: 'schemas',
      inWorkspaces: true,
      constraints: [{ required: 'properties.schemaType' }, { field: 'properties.schemaType', oneOf: ['xml', 'json'] }],
      planOperation: planNewerBackgroundWrite,
    }),
    ...defineEntity({
      path: 'apis/resolvers',
      constraints: [{ required: 'properties.path' }],
      present({ id, name, properties }: Resource): void {
        Object.assign(properties, { internalId: generatedName(id), publicId: name })
      },
    }),
    ...defineEntity({
      path: 'apis/issues',
      constraints: [{ required: ['properties.title', 'properties.description', 'properties.userId'] }],
      refers: { userId: 'users' },
      defaults: { properties: { state: 'proposed' } },
      shape({ cloud, id, resource: { properties } }: Write): void {
        properties.apiId = parentOf(id).id
        properties.createdDate ??= cloud.clock.isoNow()
      },
    }),
    ...defineEntity({
      path: 'apis/issues/comments',
      constraints: [{ required: ['properties.text', 'properties.userId'] }],
      refers: { userId: 'users' },
    }),
    ...defineEntity({
      path: 'apis/issues/attachments',
      constraints: [{ required: ['properties.title', 'properties.content'] }],
    }),
  ],
}
