import type { ArmRequest, Cloud, Resource, ResourceId, Service, Write } from '../../arm/door.ts'
import { ArmError, defineRules, defineType, idOf, invalidContent, providerIssue, same } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { attachedAbove, attachedAround, attachedBelow, scopedList, scopeKeys } from '../shared/scoped-lists.ts'

const LOCK = 'Microsoft.Authorization/locks'
const LEVELS = ['CanNotDelete', 'ReadOnly']

interface Lock {
  level?: string
}

const rules = defineRules({}, '*', {
  'scope-locked': {
    summary: 'A delete falls under a lock, or a write or an action falls under a read-only one.',
    status: 409,
    code: 'ScopeLocked',
    extras: { fromResourceManager: true },
    evidence: [providerIssue(2959), 'https://github.com/Azure/apiops/issues/606'],
    wayOut: 'Make the lock depend on all that it covers, so that it is created last and destroyed first.',
  },
})

function locksAgainst(cloud: Cloud, method: string, id: ResourceId): Resource<Lock>[] {
  const inherited = attachedAbove<Lock>(cloud, id, LOCK)
  if (method === 'DELETE') return [...inherited, ...attachedBelow<Lock>(cloud, id, LOCK)]
  // Checking a name or validating a template acts on no resource.
  const isHarmless = method === 'POST' && (!id.group || same(id.namespace, 'Microsoft.Resources'))
  return isHarmless ? [] : inherited.filter(({ properties }) => properties.level === 'ReadOnly')
}

function guard({ id, method, isRead }: ArmRequest, cloud: Cloud): void {
  if (isRead || !id || same(id.type, LOCK)) return
  const scopes = new Set(locksAgainst(cloud, method, id).map((lock) => idOf(lock.id).parent?.id))
  if (scopes.size === 0) return
  cloud.refuse(
    rules['scope-locked'],
    `The scope '${id.id}' cannot perform ${method === 'DELETE' ? 'delete' : 'write'} operation because following scope(s) are locked: '${[...scopes].join(',')}'. Please remove the lock and try again.`,
  )
}

function list(cloud: Cloud, request: ArmRequest, scope: ResourceId | undefined): Answer {
  return ok({ value: attachedAround(cloud, request, scope, LOCK) })
}

export const locks: Service = {
  rules: [rules],
  ...scopedList(LOCK, list),
  guard,
  types: [
    defineType<Lock>({
      type: LOCK,
      conventions: {
        statuses: { create: 201 },
        childNotFound: ({ name }: ResourceId): ArmError =>
          new ArmError(404, 'LockNotFound', `The lock '${name}' could not be found.`),
      },
      lookupKeys: scopeKeys,
      shape({ resource: { properties } }: Write<Lock>): void {
        const level = LEVELS.find((known) => same(known, String(properties.level)))
        if (!level) throw invalidContent(`The lock level must be one of ${LEVELS.join(', ')}`)
        properties.level = level
      },
    }),
  ],
}
