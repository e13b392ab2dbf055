// The engine knows no service, scenario or gateway. They are put together here.
import { builtInScenarios } from '../../scenarios/index.ts'
import { isValidRow } from '../arm/row-checks.ts'
import { Store } from '../arm/store/store.ts'
import { Engine, type EngineOptions, type EngineParts } from '../engine/engine.ts'
import { GatewayWatch } from '../gateway/routing/watch.ts'
import { builtInServices } from '../services/index.ts'

const BUILT_IN: EngineParts = { services: builtInServices, scenarios: builtInScenarios, watchers: [GatewayWatch] }

/** Throws a `UserError` for a wrong option, and for state that is locked, damaged or too new. */
export function createEngine(options: EngineOptions = {}, parts: EngineParts = BUILT_IN): Engine {
  const store = new Store(options.stateDir, isValidRow)
  try {
    return new Engine(store, options, parts)
  } catch (error) {
    void store.close()
    throw error
  }
}
