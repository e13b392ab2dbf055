import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { apim404WhilePolling } from './apim-404-while-polling.ts'
import { apimApiStillLocked } from './apim-api-still-locked.ts'
import { apimHoldsSubnet } from './apim-holds-subnet.ts'
import { apimImportOutage } from './apim-import-outage.ts'
import { apimParallelWrite412 } from './apim-parallel-write-412.ts'
import { apimPolicyReformatted } from './apim-policy-reformatted.ts'
import { apimRestoreTooSoon } from './apim-restore-too-soon.ts'
import { apimSampleContent } from './apim-sample-content.ts'
import { apimSoftDeletedName } from './apim-soft-deleted-name.ts'

export const apimScenarios: readonly Scenario[] = [
  apim404WhilePolling,
  apimApiStillLocked,
  apimHoldsSubnet,
  apimImportOutage,
  apimParallelWrite412,
  apimPolicyReformatted,
  apimRestoreTooSoon,
  apimSampleContent,
  apimSoftDeletedName,
]
