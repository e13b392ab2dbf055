import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { expressRouteProviderProvisions } from './express-route-provider-provisions.ts'
import { hubRoutingLags } from './hub-routing-lags.ts'
import { ipGroupUpdateFaultsFirewall } from './ip-group-update-faults-firewall.ts'
import { tagKeyCaseChanged } from './tag-key-case-changed.ts'
import { vpnNonAzSkuRetired } from './vpn-non-az-sku-retired.ts'

export const hybridScenarios: readonly Scenario[] = [
  tagKeyCaseChanged,
  ipGroupUpdateFaultsFirewall,
  hubRoutingLags,
  expressRouteProviderProvisions,
  vpnNonAzSkuRetired,
]
