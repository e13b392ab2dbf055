import { conform } from '../arm/conform.ts'
import type { Write } from '../arm/service.ts'
import type { Answer } from '../common/http.ts'
import { cloneJson, isObject, type JsonObject, mergePatch } from '../common/json.ts'
import { unknownName } from '../common/user-error.ts'
import { itemsIn } from './answers.ts'
import type { Scenario, ScenarioContext } from './scenario.ts'
import { checkKeys, checkSettings, SETTING_FIELDS, SettingError } from './settings.ts'

export const NAME_PATTERN = '^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$'
export const KINDS = ['effect', 'patchStored', 'patchAnswer', 'scenarios'] as const
/** Two names for one field. The second is the one under which the control API gives it back. */
export const DESCRIPTION_FIELDS = ['description', 'summary'] as const

/** Makes the paths of mistakes within a part start at that part. */
export function within<Result>(path: readonly (string | number)[], work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw error instanceof SettingError ? new SettingError([...path, ...error.path], error.message) : error
  }
}

function builtIn(name: unknown, builtIns: readonly Scenario[]): Scenario {
  const found = builtIns.find((scenario) => scenario.name === name)
  if (found) return found
  const names = builtIns.map((scenario) => scenario.name)
  throw new SettingError([], unknownName('built-in scenario', String(name), names).message)
}

function patchOf(value: unknown): JsonObject {
  if (!isObject(value)) throw new SettingError([], 'A patch must be an object, such as { tags: { owner: platform } }.')
  return value
}

function patchInPlace(target: JsonObject, patch: JsonObject): void {
  const patched = cloneJson(mergePatch(target, patch))
  for (const key of Object.keys(patch)) delete target[key]
  Object.assign(target, patched)
}

function storedPatch(patch: JsonObject): Partial<Scenario> {
  const fixed = Object.keys(patch).find(
    (key) => /^(id|name|type)$/i.test(key) || (key === 'properties' && !isObject(patch[key])),
  )
  if (fixed) throw new SettingError([fixed], `The ${fixed} of a stored resource cannot be replaced.`)
  return {
    onWrite({ cloud, id, resource }: Write, { request, fire }: ScenarioContext): void {
      if (id.key !== request.id?.key || !fire()) return
      // Only to refuse a value of the wrong type: the patch may set read-only fields, which this would drop.
      conform(patch, cloud.type(id.type), id.name, 'PATCH')
      patchInPlace(resource as JsonObject, patch)
    },
  }
}

function answerPatch(patch: JsonObject): Partial<Scenario> {
  return {
    onAnswer(answer: Answer, { fire }: ScenarioContext): void {
      const resources = itemsIn(answer).filter((item) => item.id)
      if (resources.length > 0 && fire()) for (const resource of resources) patchInPlace(resource, patch)
    },
  }
}

function membersOf(value: unknown, builtIns: readonly Scenario[]): Partial<Scenario> {
  if (!Array.isArray(value) || value.length === 0)
    throw new SettingError([], 'scenarios must be a list of built-in scenarios.')
  const named = new Set<Scenario>()
  const members = value.map((item, index) =>
    within([index], () => {
      const { name, ...settings } =
        typeof item === 'string' ? { name: item } : checkKeys(item, [], 'field', ['name', ...SETTING_FIELDS])
      const scenario = builtIn(name, builtIns)
      if (named.has(scenario)) throw new SettingError([], `${scenario.name} is in this set twice.`)
      named.add(scenario)
      const checked = checkSettings(scenario, settings)
      if (checked.match?.subscription)
        throw new SettingError(['match', 'subscription'], 'Give the subscription for the whole set.')
      return { name: scenario.name, settings: checked }
    }),
  )
  return { members }
}

function descriptionOf(fields: Record<string, unknown>): string {
  const [field, second] = DESCRIPTION_FIELDS.filter((key) => key in fields)
  if (!field) return "A scenario of the user's own."
  if (second) throw new SettingError([second], `${second} is another name for ${field}. Give only one.`)
  const text = fields[field]
  if (typeof text !== 'string') throw new SettingError([field], `${field} must be text.`)
  // A YAML block has line breaks, and lists give each scenario one line.
  return text.trim().replace(/\s+/g, ' ')
}

/** Turns one definition, which is data, into a scenario. Throws a `SettingError` that points at the field at fault. */
export function userScenario(definition: unknown, builtIns: readonly Scenario[]): Scenario {
  const fields = checkKeys(definition, [], 'field', [
    '$schema',
    'name',
    ...DESCRIPTION_FIELDS,
    ...KINDS,
    ...SETTING_FIELDS,
  ])
  const { name } = fields
  if (typeof name !== 'string' || !new RegExp(NAME_PATTERN).test(name)) {
    throw new SettingError(
      ['name'],
      'A scenario needs a name of up to 64 letters, digits, dots, dashes and underscores.',
    )
  }
  if (builtIns.some((scenario) => scenario.name === name))
    throw new SettingError(
      ['name'],
      `${name} is a built-in scenario. Choose another name, and write "effect: ${name}".`,
    )
  const summary = descriptionOf(fields)
  const [kind, second] = KINDS.filter((key) => key in fields)
  if (!kind || second) throw new SettingError(second ? [second] : [], `Give exactly one of ${KINDS.join(', ')}.`)

  const hooks = within([kind], (): Partial<Scenario> => {
    if (kind === 'effect') return builtIn(fields.effect, builtIns)
    if (kind === 'scenarios') return membersOf(fields.scenarios, builtIns)
    return (kind === 'patchStored' ? storedPatch : answerPatch)(patchOf(fields[kind]))
  })
  const scenario: Scenario = {
    types: ['*'],
    symptom: '',
    evidence: [],
    ...hooks,
    name,
    summary,
    basis: 'synthetic',
    enabledByDefault: false,
    sweep: [],
  }
  const given = Object.fromEntries(Object.entries(fields).filter(([key]) => SETTING_FIELDS.includes(key)))
  return { ...scenario, preset: checkSettings(scenario, given) }
}
