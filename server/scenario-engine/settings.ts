import { METHODS } from 'node:http'
import { globMatcher } from '../common/glob.ts'
import { isObject } from '../common/json.ts'
import { UserError, unknownName } from '../common/user-error.ts'
import type {
  CheckedSettings,
  Match,
  Parameter,
  ParameterValue,
  ParameterValues,
  Scenario,
  ScenarioSettings,
} from './scenario.ts'

export const SUBSCRIPTION_PATTERN = /^[\w-]+$/

/** What each field of `match` takes. Any other text could never match, and the scenario would silently do nothing. */
const MATCH_FORMS: Record<string, { expected: string; test(text: string): boolean }> = {
  type: {
    expected: 'a resource type such as Microsoft.Web/sites or */subnets',
    test: (text: string): boolean => /[/*]/.test(text),
  },
  id: {
    expected: 'a whole ID, or a pattern such as */resourceGroups/prod-*',
    test: (text: string): boolean => /^[/*]/.test(text),
  },
  method: { expected: 'an HTTP method', test: (text: string): boolean => METHODS.some(globMatcher(text)) },
  apiVersion: { expected: 'text such as 2024-*', test: (): boolean => true },
  subscription: { expected: "one subscription's ID", test: (text: string): boolean => SUBSCRIPTION_PATTERN.test(text) },
}
export const MATCH_FIELDS = Object.keys(MATCH_FORMS)
export const CONTROLS: Record<string, Parameter> = {
  times: { default: 0, isWhole: true, description: 'Fire this many times at most' },
  after: { default: 0, isWhole: true, description: 'Let this many chances pass first' },
  probability: { default: 1, max: 1, description: 'The share of chances on which it fires' },
  per: { default: 'scenario', choices: ['scenario', 'resource'], description: 'What times and after count over' },
}
export const SETTING_FIELDS = ['params', 'match', ...Object.keys(CONTROLS)]

/** A mistake in a scenario's settings, with the path of the field that holds it. */
export class SettingError extends UserError {
  constructor(
    readonly path: readonly (string | number)[],
    message: string,
  ) {
    super(message)
  }
}

export function checkKeys(
  value: unknown,
  path: readonly (string | number)[],
  kind: string,
  known: readonly string[],
): Record<string, unknown> {
  if (!isObject(value)) throw new SettingError(path, `${path.join('.') || 'The content'} must be an object.`)
  const stray = Object.keys(value).find((key) => !known.includes(key))
  if (stray !== undefined) throw new SettingError([...path, stray], unknownName(kind, stray, known).message)
  return value
}

/** Text from a command line or a query counts as the number or boolean that it spells. */
function checkValue(path: string[], parameter: Parameter, given: unknown): ParameterValue {
  const { choices, isWhole, min = 0, max = Number.MAX_SAFE_INTEGER } = parameter
  const refuse = (expected: string): never => {
    throw new SettingError(path, `${path.at(-1)} must be ${expected}, not ${JSON.stringify(given)}.`)
  }
  const text = typeof given === 'object' ? undefined : String(given)
  if (typeof parameter.default === 'boolean')
    return text === 'true' || (text === 'false' ? false : refuse('true or false'))
  if (typeof parameter.default === 'number') {
    const number = text?.trim() ? Number(text) : Number.NaN
    if (number >= min && number <= max && (!isWhole || Number.isInteger(number))) return number
    return refuse(`a ${isWhole ? 'whole ' : ''}number from ${min} ${parameter.max ? `to ${max}` : 'up'}`)
  }
  if (!choices) return text ?? refuse('text')
  return (
    choices.find((choice) => choice.toLowerCase() === text?.toLowerCase()) ?? refuse(`one of ${choices.join(', ')}`)
  )
}

function checkMatch(given: unknown): Match {
  const match = checkKeys(given, ['match'], 'match field', MATCH_FIELDS)
  for (const [field, { expected, test }] of Object.entries(MATCH_FORMS)) {
    const value = match[field]
    if (value === undefined) continue
    const isList = Array.isArray(value) && value.length > 0 && field !== 'subscription'
    for (const item of isList ? value : [value]) {
      if (typeof item === 'string' && test(item)) continue
      throw new SettingError(['match', field], `match.${field} must be ${expected}, not ${JSON.stringify(item)}.`)
    }
  }
  return Object.fromEntries(Object.entries(match).filter(([, value]) => value !== undefined))
}

function checkValues(
  values: Record<string, unknown>,
  known: Record<string, Parameter>,
  path: string[],
): ParameterValues {
  const given = Object.entries(known).filter(([name]) => values[name] !== undefined)
  return Object.fromEntries(
    given.map(([name, parameter]) => [name, checkValue([...path, name], parameter, values[name])]),
  )
}

/** A known name in the wrong place is told its right one, where the nearest name in that place would mislead. */
function refuseMisplaced(values: unknown, path: string[], known: string[], { parameters = {} }: Scenario): void {
  for (const key of Object.keys(isObject(values) ? values : {}).filter((name) => !known.includes(name))) {
    const places = [
      Object.hasOwn(parameters, key) && 'inside params',
      MATCH_FIELDS.includes(key) && `inside match, as match.${key}`,
      Object.hasOwn(CONTROLS, key) && 'beside params',
    ]
    const place = places.find(Boolean)
    if (place) throw new SettingError([...path, key], `${key} belongs ${place}.`)
  }
}

/** Checks settings from any source, and fills in the parameters' defaults. */
export function checkSettings(scenario: Scenario, given: unknown): CheckedSettings {
  refuseMisplaced(given, [], SETTING_FIELDS, scenario)
  const { params = {}, match, ...controls } = checkKeys(given, [], 'setting', SETTING_FIELDS)
  const { parameters = {}, preset } = scenario
  const defaults = Object.fromEntries(Object.entries(parameters).map(([name, parameter]) => [name, parameter.default]))
  refuseMisplaced(params, ['params'], Object.keys(parameters), scenario)
  const chosen = checkKeys(params, ['params'], `${scenario.name} parameter`, Object.keys(parameters))
  return {
    ...preset,
    params: { ...defaults, ...preset?.params, ...checkValues(chosen, parameters, ['params']) },
    ...(match === undefined ? {} : { match: { ...preset?.match, ...checkMatch(match) } }),
    ...checkValues(controls, CONTROLS, []),
  }
}

/** Whether the value of `--scenario` names a file rather than a scenario. */
export function isScenarioFile(option: unknown): option is string {
  return typeof option === 'string' && /\.(ya?ml|json)$/i.test(option) && !/^[\w.-]{2,}:[\w.]+=/.test(option)
}

/**
 * Reads the short form of the command line. `times`, `after`, `probability`, `per` and `match.FIELD` go beside parameters.
 * @example parseScenarioOption('slow-ase:seconds=5,times=1')
 */
export function parseScenarioOption(option: string): { name: string; settings: ScenarioSettings } {
  const [, name = '', pairs = ''] = /^([^:]*):?(.*)$/s.exec(option) ?? []
  const groups: Record<'params' | 'match' | 'controls', [string, string][]> = { params: [], match: [], controls: [] }
  // A comma starts a new pair only before a key, so values may hold commas.
  for (const pair of pairs.split(/, ?(?=[\w.]+=)/).filter(Boolean)) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
    if (key === undefined) throw new UserError(`Write ${name}:key=value, not ${JSON.stringify(option)}.`)
    const group = key.startsWith('match.') ? 'match' : Object.hasOwn(CONTROLS, key) ? 'controls' : 'params'
    groups[group].push([key.replace(/^match\./, ''), value])
  }
  const match = groups.match.length > 0 ? { match: Object.fromEntries(groups.match) } : {}
  return {
    name,
    settings: { params: Object.fromEntries(groups.params), ...match, ...Object.fromEntries(groups.controls) },
  }
}
