// What the entities of a service have in common, declared rather than written out for each.

import type { Call, Cloud, Constraint, RegisteredBehaviour, Resource, TypeBehaviour, Write } from '../../arm/door.ts'
import { defineRules, defineType, extendType, lastSegment, same } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { planNoContent, SECRETS_WITHHELD_FROM } from './conventions.ts'
import { andInWorkspaces, entityId, isRequested, SERVICE, serviceIdOf } from './scope.ts'
import { inLateForm, refuseUnlessExists, VALIDATION } from './validation.ts'

export interface Entity<Properties> extends Omit<TypeBehaviour<Properties>, 'type'> {
  /** The type below the service, such as `apis/operations`. */
  readonly path: string
  /** Whether workspaces have it too. */
  readonly inWorkspaces?: boolean
  /** Fields that name another entity, with that entity's collection. They are stored as whole IDs. */
  readonly refers?: Readonly<Record<string, string>>
  /** Fields that reads leave out, and that `listSecrets` gives. A write that lacks one keeps it. */
  readonly withheld?: readonly string[]
}

const VALID_NAME: Constraint = {
  when: isRequested,
  field: 'name',
  pattern: /^[^*#&+:<>?]{0,256}$/,
  target: 'id',
  message: "'id' may have up to 256 characters, and none of * # & + : < > ?.",
}
const LONGEST_DISPLAY_NAME: Constraint = { field: 'properties.displayName', maxLength: 300 }
const NAMED_TYPES = ['apis', 'products', 'namedValues', 'tags', 'groups']

export const entityRules = defineRules({ ...VALIDATION, form: inLateForm }, NAMED_TYPES, {
  'apim-duplicate-display-name': {
    summary: 'Two APIs, products, named values, tags or groups of one service share a display name.',
    // `unique` compares within one type, and a name is shared by a service and all its workspaces.
    forbids: ({ cloud, resource }: Write): boolean => rivals(cloud, ownNameKey(resource), resource.id).length > 0,
    cases: [
      { on: andInWorkspaces('products'), message: 'Product with the same name already exists.' },
      { on: andInWorkspaces('namedValues'), message: 'NamedValue with the same name already exists.' },
      { on: andInWorkspaces('tags'), message: 'Tag with the same name already exists.' },
      { on: andInWorkspaces('groups'), message: 'Group with the same name already exists.' },
    ],
    target: 'name',
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/837', 'https://github.com/Azure/apiops/issues/606'],
    wayOut: 'Give each its own display name. An import takes the title of its document, so those must differ too.',
  },
})

export function displayNameKey(id: string, path: string, displayName: unknown): string {
  return `apim-name:${serviceIdOf(id)}/${path}/${displayName}`
}

function ownNameKey({ id, type, properties }: Resource<{ displayName?: unknown }>): string {
  return displayNameKey(id, lastSegment(type), properties.displayName)
}

/** The `lookupKeys` of an entity whose display name no other may have. */
export function byDisplayName(resource: Resource<{ displayName?: unknown }>): string[] {
  return [ownNameKey(resource)]
}

/** The others that gave the same lookup key. */
export function rivals<Properties>(cloud: Cloud, key: string, id: string): Resource<Properties>[] {
  return cloud.lookup<Properties>(key).filter((other) => !same(other.id, id))
}

function commonHooks<Properties>({ refers = {}, withheld = [] }: Entity<Properties>): Omit<TypeBehaviour, 'type'> {
  const listSecrets = ({ resource }: Call): Answer =>
    ok(Object.fromEntries(withheld.map((field) => [field, resource.properties[field] ?? null])))
  return {
    secrets: withheld.map((field) => `properties.${field}`),
    endpoints: withheld.length > 0 ? { 'POST listSecrets': listSecrets } : {},
    planOperation: planNoContent,
    shape(write: Write): void {
      const { properties } = write.resource
      for (const field of withheld) properties[field] ??= write.previous?.properties[field]
      for (const [field, collection] of Object.entries(refers)) {
        if (!properties[field]) continue
        const target = entityId(write.id.id, collection, String(properties[field]))
        refuseUnlessExists(write.cloud, field, target)
        properties[field] = write.cloud.get(target)?.id ?? target
      }
    },
    present(view: Resource, { request, apiVersion }: Cloud): void {
      const isShown =
        apiVersion.isBefore(SECRETS_WITHHELD_FROM) || (apiVersion.isFrom(SECRETS_WITHHELD_FROM) && !request?.isRead)
      if (!isShown) for (const field of withheld) delete view.properties[field]
    },
  }
}

/** Models a type below the service and, where they have it, below workspaces. Its constraints are enforced at `shape`. */
export function defineEntity<Properties>(entity: Entity<Properties>): RegisteredBehaviour[] {
  const holders = entity.inWorkspaces ? [SERVICE, `${SERVICE}/workspaces`] : [SERVICE]
  const declared = [VALID_NAME, ...(entity.constraints ?? []), LONGEST_DISPLAY_NAME]
  const constraints = declared.map((each): Constraint => ({ stage: 'shape', ...each }))
  return holders.flatMap((holder) => {
    const type = `${holder}/${entity.path}`
    return [defineType<Properties>({ ...entity, type, constraints }), extendType({ ...commonHooks(entity), type })]
  })
}
