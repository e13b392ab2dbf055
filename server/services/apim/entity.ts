// What the entities of a service have in common, declared rather than written out for each.

import type { Cloud } from '../../arm/cloud.ts'
import { same } from '../../arm/ids.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import {
  type Call,
  defineType,
  extendType,
  type RegisteredBehaviour,
  type Resource,
  type TypeBehaviour,
  type Write,
} from '../../arm/service.ts'
import { type Answer, ok } from '../../common/http.ts'
import { planNoContent, SECRETS_WITHHELD_FROM } from './conventions.ts'
import { entityId, isRequested, SERVICE, serviceIdOf } from './scope.ts'
import { refuseField, refuseUnlessExists, VALIDATION, validationRules } from './validation.ts'

export interface Entity<Properties> extends Omit<TypeBehaviour<Properties>, 'type'> {
  /** The type below the service, such as `apis/operations`. */
  readonly path: string
  /** Whether workspaces have it too. */
  readonly inWorkspaces?: boolean
  readonly required?: readonly string[]
  readonly maxLengths?: Readonly<Record<string, number>>
  /** The values that a field may take. They are read in any letter case. */
  readonly choices?: Readonly<Record<string, readonly string[]>>
  /** What messages call the entity, where no two may share a display name. */
  readonly uniqueAs?: string
  /** Fields that name another entity, with that entity's collection. They are stored as whole IDs. */
  readonly refers?: Readonly<Record<string, string>>
  /** Fields that reads leave out, and that `listSecrets` gives. A write that lacks one keeps it. */
  readonly withheld?: readonly string[]
}

type Facts = Pick<Entity<unknown>, 'path' | 'required' | 'maxLengths' | 'choices' | 'uniqueAs' | 'refers' | 'withheld'>

const MAX_NAME_LENGTH = 256
const MAX_DISPLAY_NAME_LENGTH = 300

export const entityRules = defineRules(VALIDATION, ['apis', 'products', 'namedValues', 'tags', 'groups'], {
  'apim-duplicate-display-name': {
    summary: 'Two APIs, products, named values, tags or groups of one service share a display name.',
    basis: 'reported',
    evidence: ['https://github.com/Azure/apiops/issues/837', 'https://github.com/Azure/apiops/issues/606'],
    wayOut: 'Give each its own display name. An import takes the title of its document, so those must differ too.',
  },
})

export function displayNameKey(id: string, path: string, displayName: unknown): string {
  return `apim-name:${serviceIdOf(id)}/${path}/${displayName}`
}

/** The others that gave the same lookup key. */
export function rivals<Properties>(cloud: Cloud, key: string, id: string): Resource<Properties>[] {
  return cloud.lookup<Properties>(key).filter((other) => !same(other.id, id))
}

function checkFields(write: Write, { required = [], maxLengths, choices = {} }: Facts): void {
  const { cloud, id, resource } = write
  const { properties } = resource
  const refuse = (field: string, problem: string): void =>
    refuseField(cloud, validationRules['apim-invalid-field'], field, `'${field}' ${problem}.`)
  if (isRequested(write) && (/[*#&+:<>?]/.test(id.name) || id.name.length > MAX_NAME_LENGTH)) {
    refuse('id', `may have up to ${MAX_NAME_LENGTH} characters, and none of * # & + : < > ?`)
  }
  for (const field of required) if ((properties[field] ?? '') === '') refuse(field, 'must not be empty')
  for (const [field, limit] of Object.entries({ displayName: MAX_DISPLAY_NAME_LENGTH, ...maxLengths })) {
    if (String(properties[field] ?? '').length > limit) refuse(field, `must have at most ${limit} characters`)
  }
  for (const [field, allowed] of Object.entries(choices)) {
    if (!properties[field]) continue
    const choice = allowed.find((value) => same(value, String(properties[field])))
    if (choice) properties[field] = choice
    else refuse(field, `must be one of ${allowed.join(', ')}`)
  }
}

function commonHooks(facts: Facts): Omit<TypeBehaviour, 'type'> {
  const { path, uniqueAs, refers = {}, withheld = [] } = facts
  const nameKey = ({ id, properties }: Resource): string => displayNameKey(id, path, properties.displayName)
  const listSecrets = ({ resource }: Call): Answer =>
    ok(Object.fromEntries(withheld.map((field) => [field, resource.properties[field] ?? null])))
  return {
    secrets: withheld.map((field) => `properties.${field}`),
    endpoints: withheld.length > 0 ? { 'POST listSecrets': listSecrets } : {},
    planOperation: planNoContent,
    lookupKeys: (resource: Resource): string[] => (uniqueAs ? [nameKey(resource)] : []),
    shape(write: Write): void {
      const { properties } = write.resource
      for (const field of withheld) properties[field] ??= write.previous?.properties[field]
      checkFields(write, facts)
      for (const [field, collection] of Object.entries(refers)) {
        if (!properties[field]) continue
        const target = entityId(write.id.id, collection, String(properties[field]))
        refuseUnlessExists(write.cloud, field, target)
        properties[field] = write.cloud.get(target)?.id ?? target
      }
    },
    check({ cloud, resource }: Write): void {
      if (!uniqueAs || rivals(cloud, nameKey(resource), resource.id).length === 0) return
      // Only named values are written in the background, and so only their refusal arrives by polling.
      const message = `${uniqueAs} with the same name already exists.`
      refuseField(cloud, entityRules['apim-duplicate-display-name'], 'name', message, { async: true })
    },
    present(view: Resource, { request, apiVersion }: Cloud): void {
      const isShown =
        apiVersion.isBefore(SECRETS_WITHHELD_FROM) || (apiVersion.isFrom(SECRETS_WITHHELD_FROM) && !request?.isRead)
      if (!isShown) for (const field of withheld) delete view.properties[field]
    },
  }
}

/** Models a type below the service and, where they have it, below workspaces. */
export function defineEntity<Properties>(entity: Entity<Properties>): RegisteredBehaviour[] {
  const holders = entity.inWorkspaces ? [SERVICE, `${SERVICE}/workspaces`] : [SERVICE]
  return holders.flatMap((holder) => {
    const type = `${holder}/${entity.path}`
    return [defineType<Properties>({ ...entity, type }), extendType({ ...commonHooks(entity), type })]
  })
}
