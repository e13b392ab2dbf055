// The entities that every service is born with, as far as its tier has them.
import type { Write } from '../../../arm/door.ts'
import { lazyData } from '../../../package-files.ts'
import { layOutPolicy } from '../policies/layout.ts'
import type { ServiceProperties } from './model.ts'
import { tierOf } from './tiers.ts'

export const titles: () => Record<'notifications' | 'templates', Record<string, string>> = lazyData('apim/titles.json')

const GLOBAL_POLICY = '<policies><inbound /><backend><forward-request /></backend><outbound /></policies>'
const GROUPS = {
  Administrators: 'Built in: the administrator of the service.',
  Developers: 'Built in: users who have signed in.',
  Guests: 'Built in: visitors who have not signed in.',
}

function builtIns({ publisherEmail: email }: ServiceProperties): [path: string, properties: object][] {
  const named = (collection: 'notifications' | 'templates'): [string, object][] =>
    Object.keys(titles()[collection]).map((name) => [`${collection}/${name}`, {}])
  return [
    ...Object.entries(GROUPS).map(([displayName, description]): [string, object] => [
      `groups/${displayName.toLowerCase()}`,
      { displayName, description, builtIn: true, type: 'system' },
    ]),
    ['users/1', { firstName: 'Administrator', lastName: '', email, identities: [{ provider: 'Azure', id: email }] }],
    ['subscriptions/master', { displayName: 'Built-in all-access subscription', scope: '/', allowTracing: true }],
    ['portalsettings/signin', {}],
    ['portalsettings/signup', { enabled: true, termsOfService: { enabled: false, consentRequired: false } }],
    ['portalsettings/delegation', { subscriptions: { enabled: false }, userRegistration: { enabled: false } }],
    ['tenant/access', { enabled: false }],
    ['tenant/gitAccess', { enabled: true }],
    ...named('notifications'),
    ...named('templates'),
  ]
}

/** For `effects`, on creation and on a change of tier. What a restore brought back stays. */
export function createBuiltIns({ cloud, resource, previous }: Write<ServiceProperties>): void {
  if (previous?.sku?.name === resource.sku?.name) return
  const isNew = !previous && !cloud.get(`${resource.id}/subscriptions/master`)
  const { lacks } = tierOf(resource)
  for (const [path, properties] of builtIns(resource.properties)) {
    const id = `${resource.id}/${path}`
    if (!lacks.includes(path.split('/')[0] ?? '') && !cloud.get(id)) cloud.put(id, { properties })
  }
  if (!isNew) return
  cloud.put(`${resource.id}/policies/policy`, { properties: { value: layOutPolicy(GLOBAL_POLICY) } })
  if (!lacks.includes('users')) cloud.put(`${resource.id}/groups/administrators/users/1`, {})
}
