import type { Service } from '../../../arm/door.ts'
import { addressPools } from './managers/address-pools.ts'
import { configurations } from './managers/configurations.ts'
import { deployments } from './managers/deployments.ts'
import { managers } from './managers/managers.ts'
import { poolAllocations } from './managers/pool-allocations.ts'
import { scopeConnections } from './managers/scope-connections.ts'
import { perimeterLinks } from './perimeter-links.ts'
import { perimeters } from './perimeters.ts'
import { diagnostics } from './watchers/diagnostics.ts'
import { flowLogs } from './watchers/flow-logs.ts'
import { monitors } from './watchers/monitors.ts'
import { packetCaptures } from './watchers/packet-captures.ts'
import { watchers } from './watchers/watchers.ts'

export const managementServices: readonly Service[] = [
  ...[watchers, flowLogs, monitors, packetCaptures, diagnostics],
  ...[managers, scopeConnections, configurations, deployments, addressPools, poolAllocations],
  ...[perimeters, perimeterLinks],
]
