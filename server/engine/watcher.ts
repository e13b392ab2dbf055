import type { EngineCloud } from '../arm/engine-cloud.ts'
import type { Edit } from '../arm/store/store.ts'
import type { ResourceEdit } from '../logs/changes.ts'
import type { OutageLog, RouteChange } from '../logs/outages.ts'

/** A committed transaction, and the request behind it. */
export interface Commit extends Pick<RouteChange, 'timeMs' | 'correlation'> {
  readonly edits: readonly Edit[]
  readonly resources: readonly ResourceEdit[]
  readonly request: number | undefined
}

/** Something above the engine that follows its writes, as the gateways do. */
export interface Watcher {
  onCommit(commit: Commit): void
  /** `isInScope` tells by a lower-cased ID what the reset covers. */
  reset(isInScope: (key: string) => boolean): void
}

export type WatcherClass<Kind extends Watcher = Watcher> = new (cloud: EngineCloud, outages: OutageLog) => Kind
