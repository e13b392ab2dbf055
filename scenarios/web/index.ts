import type { Scenario } from '../../server/scenario-engine/scenario.ts'
import { appServiceLinkBlocksSubnet } from './app-service-link-blocks-subnet.ts'
import { hiddenLinkTags } from './hidden-link-tags.ts'
import { hostKeysNotReady } from './host-keys-not-ready.ts'
import { managedCertificateDropsTags } from './managed-certificate-drops-tags.ts'
import { nameTakenAfterDelete } from './name-taken-after-delete.ts'
import { plan201Unknown } from './plan-201-unknown.ts'
import { planCreateThrottled } from './plan-create-throttled.ts'
import { planKindUnavailableInGroup } from './plan-kind-unavailable-in-group.ts'
import { planOperationInProgress } from './plan-operation-in-progress.ts'
import { planQuotaAs401 } from './plan-quota-as-401.ts'
import { serverfarmsIdCasing } from './serverfarms-id-casing.ts'
import { siteOperationInProgress } from './site-operation-in-progress.ts'
import { slowAse } from './slow-ase.ts'
import { staticSiteProviderLock } from './static-site-provider-lock.ts'

export const webScenarios: readonly Scenario[] = [
  staticSiteProviderLock,
  plan201Unknown,
  slowAse,
  planCreateThrottled,
  planQuotaAs401,
  planOperationInProgress,
  siteOperationInProgress,
  appServiceLinkBlocksSubnet,
  planKindUnavailableInGroup,
  serverfarmsIdCasing,
  hostKeysNotReady,
  hiddenLinkTags,
  managedCertificateDropsTags,
  nameTakenAfterDelete,
]
