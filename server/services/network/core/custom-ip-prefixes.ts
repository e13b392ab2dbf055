// Ranges that a customer brings to Azure, from which public IP prefixes are cut.

import type { Cloud, Resource, Service, Write } from '../../../arm/door.ts'
import { backReferences } from '../../shared/relations.ts'
import { networkType } from '../network-type.ts'
import { PUBLIC_IP_PREFIX } from '../public-addresses.ts'

export interface CustomPrefixProperties {
  cidr?: string
  commissionedState?: string
  noInternetAdvertise?: boolean
  [field: string]: unknown
}

const CUSTOM_PREFIX = 'Microsoft.Network/customIPPrefixes'

/** Azure takes hours over each step of a custom prefix. Here a step has ended by the first read. */
function settledState({ commissionedState = 'Provisioning', noInternetAdvertise }: CustomPrefixProperties): string {
  const ends = new Map([
    ['provisioning', 'Provisioned'],
    ['commissioning', noInternetAdvertise ? 'CommissionedNoInternetAdvertise' : 'Commissioned'],
    ['decommissioning', 'Provisioned'],
    ['deprovisioning', 'Deprovisioned'],
  ])
  return ends.get(commissionedState.toLowerCase()) ?? commissionedState
}

export const customIpPrefixes: Service = {
  types: [
    networkType<CustomPrefixProperties>({
      type: CUSTOM_PREFIX,
      defaults: {
        properties: { failedReason: '', noInternetAdvertise: false, expressRouteAdvertise: false, default: false },
      },
      constraints: [{ required: 'properties.cidr' }, { immutable: 'properties.cidr' }, { inUse: true }],
      shape({ resource: { properties } }: Write<CustomPrefixProperties>): void {
        properties.commissionedState = settledState(properties)
      },
      present({ id, properties }: Resource<CustomPrefixProperties>, cloud: Cloud): void {
        properties.childCustomIpPrefixes = backReferences(cloud, id, CUSTOM_PREFIX) ?? []
        properties.publicIpPrefixes = backReferences(cloud, id, PUBLIC_IP_PREFIX)
      },
    }),
  ],
}
