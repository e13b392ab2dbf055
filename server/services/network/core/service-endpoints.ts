// A subnet's service endpoints, and the policies that narrow them.

import type { Cloud } from '../../../arm/cloud.ts'
import { same } from '../../../arm/ids.ts'
import { providerDocs } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { defineType, extendType, type Resource, type Service, type Write } from '../../../arm/service.ts'
import { backReferences } from '../../shared/relations.ts'
import { generalRules } from '../general-rules.ts'
import { NETWORK } from '../rules.ts'
import { SUBNET, type SubnetProperties } from '../subnets.ts'

export const ENDPOINT_SERVICES = [
  'AzureActiveDirectory',
  'AzureCosmosDB',
  'CognitiveServices',
  'ContainerRegistry',
  'CosmosDBManagedInstance',
  'EventHub',
  'KeyVault',
  'ServiceBus',
  'Sql',
  'Storage',
  'Storage.Global',
  'Web',
].map((name) => `Microsoft.${name}`)

const POLICY = 'Microsoft.Network/serviceEndpointPolicies'

const rules = defineRules(NETWORK, 'virtualNetworks/subnets', {
  'subnet-unknown-service-endpoint': {
    summary: 'A service endpoint names a service that offers none.',
    code: 'SubnetHasServiceEndpointWithInvalidServiceName',
    basis: 'inferred',
    evidence: [providerDocs('subnet')],
  },
})

function shapeEndpoints({ resource }: Write<SubnetProperties>): void {
  for (const endpoint of resource.properties.serviceEndpoints ?? []) {
    endpoint.provisioningState = 'Succeeded'
    if (!endpoint.locations?.length) endpoint.locations = ['*']
  }
}

function checkEndpoints({ cloud, resource }: Write<SubnetProperties>): void {
  for (const { service } of resource.properties.serviceEndpoints ?? []) {
    if (ENDPOINT_SERVICES.some((name) => same(name, service))) continue
    cloud.refuse(
      rules['subnet-unknown-service-endpoint'],
      `Subnet ${resource.id} has a service endpoint for ${service}, which is not one of ${ENDPOINT_SERVICES.join(', ')}.`,
    )
  }
}

export const serviceEndpoints: Service = {
  rules: [rules],
  types: [
    extendType<SubnetProperties>({ type: SUBNET, shape: shapeEndpoints, check: checkEndpoints }),
    defineType<Record<string, unknown>>({
      type: POLICY,
      inline: { serviceEndpointPolicyDefinitions: {} },
      present({ id, properties }: Resource<Record<string, unknown>>, cloud: Cloud): void {
        properties.subnets = backReferences(cloud, id, SUBNET)
      },
    }),
    generalRules({ type: POLICY, inUse: {} }),
  ],
}
