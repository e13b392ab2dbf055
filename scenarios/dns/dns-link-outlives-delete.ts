import { type OperationPlan, pollingHeaders, providerFile } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { PRIVATE_DNS_LINK } from '../../server/services/network/dns/private-links.ts'
import { keepInProgress } from '../overlap.ts'

type Context = ScenarioContext<{ seconds: number }>

export const dnsLinkOutlivesDelete = defineScenario<{ seconds: number }>({
  name: 'dns-link-outlives-delete',
  symptom:
    'Deleting a private DNS zone fails with CannotDeleteResource, "nested resources exist", right after its links were deleted.',
  summary: 'The delete of a virtual network link reports success while the link still exists.',
  wayOut: 'Read the link until it is not found, as azurerm does, or delete the zone again a little later.',
  types: [PRIVATE_DNS_LINK],
  basis: 'reported',
  evidence: [
    'https://github.com/Azure/azure-cli/issues/15010',
    'https://github.com/learntocloud/networking-lab/issues/8',
    providerFile('internal/services/privatedns/private_dns_zone_virtual_network_link_resource.go'),
  ],
  actsOnDeletes: true,
  parameters: { seconds: { default: 45, description: 'How long the link outlives its delete' } },
  onOperation(plan: OperationPlan, { params, fire }: Context): void {
    if (plan.action === 'remove' && fire()) keepInProgress(plan, params.seconds)
  },
  // The delete goes on in the background, and the client is sent to an operation that has succeeded.
  onAnswer(answer: Answer, { cloud, request, fire }: Context): void {
    const { id } = request
    const isUnderWay = id && answer.status === 202 && cloud.operations.unfinishedOn(id.id)?.error === undefined
    if (request.method !== 'DELETE' || !isUnderWay || !fire()) return
    const finished: OperationPlan = {
      id,
      action: 'remove',
      resource: undefined,
      status: 202,
      polling: 'both',
      durationMs: 0,
      sendsRetryAfter: true,
    }
    Object.assign(answer.headers, pollingHeaders(request, finished, cloud.operations.start(finished)))
  },
})
