import { DEFAULT_SEED } from '../arm/randomness.ts'
import type { Store } from '../arm/store/store.ts'
import type { Scenario, ScenarioSettings } from './scenario.ts'
import { Scenarios } from './scenarios.ts'
import { parseScenarioOption } from './settings.ts'

export interface ScenarioOptions {
  /** Each as on the command line (`slow-ase:seconds=5`), or as a name with its settings. */
  readonly scenarios?: readonly (string | ({ readonly name: string } & ScenarioSettings))[] | undefined
  /** Users' own, to which `scenarios` can then refer. */
  readonly userScenarios?: readonly Scenario[] | undefined
  readonly disabledScenarios?: readonly string[] | undefined
  readonly seed?: number | undefined
}

/** The scenarios as a process's options switch them. Throws a `UserError` for a wrong name or setting. */
export function scenariosAtStartUp(builtIn: readonly Scenario[], options: ScenarioOptions, store: Store): Scenarios {
  const scenarios = new Scenarios([...builtIn, ...(options.userScenarios ?? [])], store, options.seed ?? DEFAULT_SEED)
  const chosen = (options.scenarios ?? []).map((option) => {
    if (typeof option === 'string') return parseScenarioOption(option)
    const { name, ...settings } = option
    return { name, settings }
  })
  scenarios.startWith(chosen, options.disabledScenarios ?? [])
  return scenarios
}
