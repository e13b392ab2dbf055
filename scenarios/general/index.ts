import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { droppedConnection } from './dropped-connection.ts'
import { expiredToken } from './expired-token.ts'
import { failedOperation } from './failed-operation.ts'
import { httpError } from './http-error.ts'
import { latency } from './latency.ts'
import { slowOperation } from './slow-operation.ts'
import { smallPages } from './small-pages.ts'
import { staleReads } from './stale-reads.ts'

export const generalScenarios: readonly Scenario[] = [
  latency,
  expiredToken,
  httpError,
  droppedConnection,
  failedOperation,
  slowOperation,
  smallPages,
  staleReads,
]
