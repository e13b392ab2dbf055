import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { dnsLinkOutlivesDelete } from './dns-link-outlives-delete.ts'
import { dnsOperationPending } from './dns-operation-pending.ts'

export const dnsScenarios: readonly Scenario[] = [dnsLinkOutlivesDelete, dnsOperationPending]
