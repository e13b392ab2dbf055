import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { appgwAssignsPriority } from './appgw-assigns-priority.ts'
import { appgwDropsUnusedFields } from './appgw-drops-unused-fields.ts'
import { appgwReorder } from './appgw-reorder.ts'
import { idCasingFlip } from './id-casing-flip.ts'

export const deliveryScenarios: readonly Scenario[] = [
  appgwDropsUnusedFields,
  appgwAssignsPriority,
  appgwReorder,
  idCasingFlip,
]
