import { type Call, type Cloud, defineRules, extendType, type Resource, type Service, same } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { type JsonObject, valueAt } from '../../../common/json.ts'
import { listsReferrers } from '../../shared/relations.ts'
import { networkType } from '../network-type.ts'
import { PUBLIC_IP } from '../public-addresses.ts'
import { NETWORK } from '../rules.ts'
import { networkIdOf, occupantsOf, VIRTUAL_NETWORK } from '../subnets.ts'
import { holderOf } from './public-ip-attachments.ts'

const rules = defineRules(NETWORK, 'ddosProtectionPlans', {
  'ddos-plan-delete-in-use': {
    summary: 'A DDoS protection plan is deleted while a virtual network or a public IP address uses it.',
    inUse: true,
    code: 'InUseDdosProtectionPlanCannotBeDeleted',
    message: 'DDoS Protection Plan {id} cannot be deleted because it is in use with virtual networks {users}.',
    basis: 'recorded',
  },
})

function protectionOf(cloud: Cloud, address: Resource): JsonObject {
  const mode = String(valueAt(address, 'properties.ddosSettings.protectionMode'))
  const subnetId = valueAt(holderOf(cloud, address.id), 'properties.subnet.id')
  const network = typeof subnetId === 'string' ? cloud.get(networkIdOf(subnetId)) : undefined
  const inherits = same(mode, 'VirtualNetworkInherited') && network?.properties.enableDdosProtection === true
  return {
    publicIpAddressId: address.id,
    publicIpAddress: address.properties.ipAddress,
    isWorkloadProtected: inherits || same(mode, 'Enabled') ? 'True' : 'False',
    ddosProtectionPlanId: valueAt(
      inherits ? network?.properties : address.properties.ddosSettings,
      'ddosProtectionPlan.id',
    ),
  }
}

function protectionInNetwork({ cloud, id, accepted }: Call): Answer {
  const value = cloud
    .children(id.key, 'subnets')
    .flatMap((subnet) => occupantsOf(cloud, subnet.id))
    .flatMap(({ source }) => cloud.get(valueAt(source, 'properties.publicIPAddress.id') as string | undefined) ?? [])
    .map((address) => protectionOf(cloud, address))
  return accepted({ value })
}

export const ddosProtection: Service = {
  rules: [rules],
  types: [
    networkType({
      type: 'Microsoft.Network/ddosProtectionPlans',
      present: listsReferrers({ virtualNetworks: VIRTUAL_NETWORK, publicIPAddresses: PUBLIC_IP }),
    }),
    extendType({ type: VIRTUAL_NETWORK, endpoints: { 'POST ddosProtectionStatus': protectionInNetwork } }),
    extendType({
      type: PUBLIC_IP,
      endpoints: {
        'POST ddosProtectionStatus': ({ cloud, resource, accepted }: Call): Answer =>
          accepted(protectionOf(cloud, resource)),
      },
    }),
  ],
}
