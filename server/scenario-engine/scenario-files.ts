import secureJson from 'secure-json-parse'
import { findRepeat } from '../common/repeats.ts'
import { UserError } from '../common/user-error.ts'
import type { Scenario } from './scenario.ts'
import { checkSize, readScenarioFile } from './scenario-text.ts'
import { isScenarioFile, SettingError } from './settings.ts'
import { userScenario, within } from './user-scenario.ts'

const MAX_DEPTH = 64
const MAX_VALUES = 500_000

function toScenarios(content: unknown, builtIn: readonly Scenario[]): Scenario[] {
  if (typeof content === 'object' && content !== null) secureJson.scan(content)
  if (!Array.isArray(content)) return [userScenario(content, builtIn)]
  return content.map((definition, index) => within([index], () => userScenario(definition, builtIn)))
}

/** Reads YAML or JSON that holds a scenario, a list of them or several documents. A mistake names its line and field. */
export async function parseScenarios(text: string, source: string, builtIn: readonly Scenario[]): Promise<Scenario[]> {
  checkSize(text.length, source)
  const { lineAt, readYaml, YamlError } = await import('../common/yaml.ts')
  const refusal = (excess: string): Error => new UserError(`${source} ${excess}.`)
  let documents: unknown[]
  try {
    documents = readYaml(text, { maxDepth: MAX_DEPTH, maxValues: MAX_VALUES, refusal })
  } catch (error) {
    throw error instanceof YamlError ? new UserError(`${source}:${error.line}: ${error.message}`) : error
  }
  const scenarios = documents.flatMap((content, index) => {
    try {
      return content === null ? [] : toScenarios(content, builtIn)
    } catch (error) {
      const path = error instanceof SettingError ? error.path : []
      const field = path.length > 0 ? `${path.join('.')}: ` : ''
      throw new UserError(`${source}:${lineAt(text, [index, ...path])}: ${field}${(error as Error).message}`)
    }
  })
  if (scenarios.length === 0) throw new UserError(`${source} holds no scenario.`)
  const repeat = findRepeat(scenarios, ({ name }) => name)
  if (repeat) throw new UserError(`${source} defines ${repeat.key} twice.`)
  return scenarios
}

/** Replaces each file among the scenarios to turn on by the names that it defines. */
export async function withScenarioFiles<Option>(
  builtIn: readonly Scenario[],
  options: readonly (Option | string)[] = [],
): Promise<{ scenarios: (Option | string)[]; userScenarios: Scenario[] }> {
  const scenarios: (Option | string)[] = []
  const userScenarios: Scenario[] = []
  for (const option of options) {
    const defined = isScenarioFile(option)
      ? await parseScenarios(await readScenarioFile(option), option, builtIn)
      : undefined
    userScenarios.push(...(defined ?? []))
    scenarios.push(...(defined?.map(({ name }) => name) ?? [option]))
  }
  return { scenarios, userScenarios }
}
