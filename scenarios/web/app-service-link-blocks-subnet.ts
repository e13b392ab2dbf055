import { type OperationPlan, providerIssue, same } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { resourcesIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { SUBNET, VIRTUAL_NETWORK } from '../../server/services/network/subnets.ts'
import { APP_TYPES } from '../../server/services/web/apps/model.ts'
import { PLAN } from '../../server/services/web/conventions.ts'
import { subnetInUse } from '../held-subnet.ts'

type Context = ScenarioContext<{ seconds: number }>
type Link = { planId: string; leftAt: number }

const linkId = (subnetId: string): string => `${subnetId}/serviceAssociationLinks/AppServiceLink`

function leftoverLink(subnetId: string, { cloud, params, recall }: Context): Link | undefined {
  const link = recall<Link>(subnetId)
  return link && cloud.clock.now() < link.leftAt + params.seconds * 1000 ? link : undefined
}

export const appServiceLinkBlocksSubnet = defineScenario<{ seconds: number }>({
  name: 'app-service-link-blocks-subnet',
  symptom: 'Destroy removes an app, and then its subnet "is in use by .../serviceAssociationLinks/AppServiceLink".',
  summary: "An app that is deleted while it is integrated with a subnet leaves its plan's link behind.",
  wayOut: 'Remove the integration before the app is deleted.',
  types: [...APP_TYPES, SUBNET, VIRTUAL_NETWORK],
  needs: APP_TYPES,
  basis: 'reported',
  evidence: [providerIssue(28979), 'https://github.com/Azure/deployment-stacks/issues/150'],
  seenOn: ['4.74.0'],
  parameters: { seconds: { default: 3600, description: 'How long the link stays' } },
  sweep: [{ params: { seconds: 60 } }],
  actsOnDeletes: true,

  onOperation({ id, action, resource }: OperationPlan, context: Context): void {
    if (action !== 'remove' || !resource) return
    const { cloud, remember, fire } = context
    const { virtualNetworkSubnetId: subnetId, serverFarmId } = resource.properties
    if (typeof subnetId === 'string') remember(subnetId, { planId: serverFarmId, leftAt: cloud.clock.now() })
    const subnets = same(id.type, VIRTUAL_NETWORK) ? cloud.children(id.key, 'subnets') : [resource]
    const held = subnets.find((subnet) => leftoverLink(subnet.id, context))
    if (held && fire()) throw subnetInUse(held.name, linkId(held.id))
  },

  onAnswer(answer: Answer, context: Context): void {
    for (const subnet of resourcesIn(answer, SUBNET)) {
      const link = leftoverLink(subnet.id, context)
      if (!link || subnet.properties.serviceAssociationLinks || !context.fire()) continue
      const properties = {
        provisioningState: 'Succeeded',
        linkedResourceType: PLAN,
        link: link.planId,
        allowDelete: false,
      }
      subnet.properties.serviceAssociationLinks = [{ name: 'AppServiceLink', id: linkId(subnet.id), properties }]
    }
  },
})
