import type { Parameter, Scenario } from './scenario.ts'
import { CONTROLS, MATCH_FIELDS } from './settings.ts'
import { DESCRIPTION_FIELDS, KINDS, NAME_PATTERN } from './user-scenario.ts'

type Schemas = Record<string, Record<string, unknown>>

const TEXT = { type: 'string' }
const PATTERNS = { anyOf: [TEXT, { type: 'array', items: TEXT, minItems: 1 }] }

const reference = (definition: string): { $ref: string } => ({ $ref: `#/definitions/${definition}` })

function closedObject(properties: object): Record<string, unknown> {
  return { type: 'object', properties, additionalProperties: false }
}

function schemasOf(parameters: Readonly<Record<string, Parameter>> = {}): Schemas {
  const entries = Object.entries(parameters).map(([name, parameter]) => {
    const { default: value, description, choices, min = 0, max, isWhole } = parameter
    const range = typeof value === 'number' && { minimum: min, maximum: max }
    return [name, { type: isWhole ? 'integer' : typeof value, description, enum: choices, ...range }]
  })
  return Object.fromEntries(entries)
}

/** The schema of each setting with which a scenario is turned on. */
export function settingSchemas(patterns: object = PATTERNS): Schemas {
  const match = MATCH_FIELDS.map((field) => [field, field === 'subscription' ? TEXT : patterns])
  return {
    params: { type: 'object', description: "Values for the scenario's parameters" },
    match: closedObject(Object.fromEntries(match)),
    ...schemasOf(CONTROLS),
  }
}

/** One condition for all the effects that take the same parameters. */
function parametersOfEffects(builtIns: readonly Scenario[]): object[] {
  const groups = new Map<string, { names: string[]; params: object }>()
  for (const { name, parameters } of builtIns) {
    const params = closedObject(schemasOf(parameters))
    const key = JSON.stringify(params)
    groups.set(key, { names: [...(groups.get(key)?.names ?? []), name], params })
  }
  return [...groups.values()].map(({ names, params }) => ({
    if: { required: ['effect'], properties: { effect: { enum: names } } },
    // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
    then: { properties: { params } },
  }))
}

/** The JSON Schema of a scenario file, made from the same tables that check one. */
export function scenarioSchema(builtIns: readonly Scenario[]): object {
  const definitions = settingSchemas(reference('patterns'))
  const settings = Object.fromEntries(Object.keys(definitions).map((name) => [name, reference(name)]))
  const builtIn = reference('builtIn')
  const member = { ...closedObject({ name: builtIn, ...settings }), required: ['name'] }
  const scenario = {
    ...closedObject({
      $schema: TEXT,
      name: { ...TEXT, pattern: NAME_PATTERN },
      description: { ...TEXT, description: 'What lists, the dashboard and reports say about the scenario' },
      summary: { ...TEXT, description: 'Another name for description' },
      effect: builtIn,
      patchStored: { type: 'object', description: 'A JSON Merge Patch for each matching resource that is written' },
      patchAnswer: { type: 'object', description: 'A JSON Merge Patch for each resource in a matching answer' },
      scenarios: { type: 'array', minItems: 1, items: { anyOf: [builtIn, member] } },
      ...settings,
    }),
    required: ['name'],
    oneOf: KINDS.map((kind) => ({ required: [kind] })),
    not: { required: DESCRIPTION_FIELDS },
    allOf: parametersOfEffects(builtIns),
  }
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Fauxzure scenarios',
    anyOf: [reference('scenario'), { type: 'array', items: reference('scenario') }],
    definitions: { scenario, ...definitions, patterns: PATTERNS, builtIn: { enum: builtIns.map(({ name }) => name) } },
  }
}
