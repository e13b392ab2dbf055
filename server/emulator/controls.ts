import { builtInScenarios } from '../../scenarios/index.ts'
import { advanceClock } from '../control/clock.ts'
import type { ResourceFilter } from '../control/resource-filter.ts'
import { listResources } from '../control/resources.ts'
import type { Engine } from '../engine/engine.ts'
import { parseScenarios } from '../scenario-engine/scenario-files.ts'
import { readScenarioFile } from '../scenario-engine/scenario-text.ts'
import { readSnapshot } from '../snapshots/files.ts'
import { exportSnapshot, type ImportOptions, importSnapshot } from '../snapshots/transfer.ts'
import type {
  Change,
  Controls,
  LoggedRequest,
  LogQuery,
  Outage,
  Resource,
  ScenarioOptions,
  ScenarioStatus,
  Scope,
  Snapshot,
} from './types.ts'

export function controlsOf(engine: Engine): Controls {
  return {
    scenarios: {
      list: (scope?: Scope): ScenarioStatus[] => engine.scenarios.list(scope?.subscription),
      enable: (name: string, options?: ScenarioOptions): ScenarioStatus => engine.scenarios.enable(name, options),
      load: async (file: string, scope?: Scope): Promise<ScenarioStatus[]> =>
        engine.scenarios.define(
          await parseScenarios(await readScenarioFile(file), file, builtInScenarios),
          scope?.subscription,
        ),
      disable: (name: string, scope?: Scope): ScenarioStatus => engine.scenarios.disable(name, scope?.subscription),
    },
    clock: {
      now: (): Date => new Date(engine.clock.now()),
      async advance(seconds: number): Promise<void> {
        await advanceClock(engine, seconds)
      },
    },
    resources: (filter?: ResourceFilter): Resource[] => listResources(engine, filter),
    requests: (filter?: LogQuery): LoggedRequest[] => engine.secrets.mask(engine.requests.list(filter)),
    changes: (filter?: LogQuery): Change[] => engine.secrets.mask(engine.changes.list(filter)),
    outages: (filter?: LogQuery): Outage[] => engine.secrets.mask(engine.outages.list(filter)),
    snapshot: (scope?: Scope): Snapshot => exportSnapshot(engine, scope?.subscription),
    async restore(snapshot: Snapshot | string, options?: ImportOptions): Promise<void> {
      await importSnapshot(engine, typeof snapshot === 'string' ? readSnapshot(snapshot) : snapshot, options)
    },
    reset: (scope?: Scope): Promise<void> => engine.reset(scope?.subscription),
  }
}
