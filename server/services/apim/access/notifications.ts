// Notifications with their recipients, and email templates. No mail is sent.

import { type Call, type Cloud, notFound, type Resource, type Service, same, type Write } from '../../../arm/door.ts'
import { type Answer, answer } from '../../../common/http.ts'
import { defineEntity } from '../entity.ts'
import { isRequested, serviceIdOf } from '../scope.ts'
import { titles } from '../service/built-ins.ts'
import { refuseUnlessExists } from '../validation.ts'

/** Azure has a fixed set of each. */
function titleOf({ cloud, id }: Write, collection: 'notifications' | 'templates'): string {
  const title = Object.entries(titles()[collection]).find(([name]) => same(name, id.name))?.[1]
  if (title === undefined) throw notFound(cloud, id)
  return title
}

const RECIPIENT = {
  inWorkspaces: true,
  conventions: { etag: undefined },
  endpoints: { HEAD: ({ resource }: Call): Answer => answer(resource && 204) },
}

export const notifications: Service = {
  types: [
    ...defineEntity({
      path: 'notifications',
      inWorkspaces: true,
      shape(write: Write): void {
        write.resource.properties = { title: titleOf(write, 'notifications') }
      },
      present({ id, properties }: Resource, cloud: Cloud): void {
        const emails = cloud
          .children(id, 'recipientEmails')
          .map(({ name }) => `${serviceIdOf(id)}/recipientEmails/${name}`)
        const users = cloud.children(id, 'recipientUsers').map((user) => String(user.properties.userId))
        properties.recipients = { emails, users }
      },
    }),
    ...defineEntity({
      ...RECIPIENT,
      path: 'notifications/recipientEmails',
      shape({ id, resource }: Write): void {
        resource.properties = { email: id.name }
      },
    }),
    ...defineEntity({
      ...RECIPIENT,
      path: 'notifications/recipientUsers',
      shape({ cloud, id, resource }: Write): void {
        const userId = `${serviceIdOf(id.id)}/users/${id.name}`
        refuseUnlessExists(cloud, 'userId', userId)
        resource.properties = { userId }
      },
    }),
    ...defineEntity({
      path: 'templates',
      constraints: [{ field: 'properties.subject', maxLength: 1000 }],
      shape(write: Write): void {
        const { properties } = write.resource
        const title = titleOf(write, 'templates')
        Object.assign(properties, { title, isDefault: !isRequested(write) || write.cloud.request?.method === 'DELETE' })
        properties.subject ??= title
        properties.body ??= `<html><body><p>${title}</p></body></html>`
      },
      endpoints: {
        DELETE({ cloud, resource }: Call): Answer {
          cloud.put(resource.id, {})
          return answer(200)
        },
      },
    }),
  ],
}
