import { same, type Write } from '../../arm/door.ts'

export interface NetworkAcls {
  virtualNetworkRules?: { id?: string; ignoreMissingVnetServiceEndpoint?: boolean; action?: string; state?: string }[]
}

/** For `forbids`: the first subnet that a firewall admits although it is missing or lacks the service's endpoint. */
export function subnetWithoutEndpoint(service: string): (write: Write<{ networkAcls?: NetworkAcls }>) => unknown {
  return ({ cloud, resource }): string | undefined =>
    resource.properties.networkAcls?.virtualNetworkRules?.find(({ id, ignoreMissingVnetServiceEndpoint }) => {
      if (!id || ignoreMissingVnetServiceEndpoint || !cloud.knows(id)) return false
      const endpoints = cloud.get<{ serviceEndpoints?: { service?: string }[] }>(id)?.properties.serviceEndpoints ?? []
      return !endpoints.some((endpoint) => same(endpoint.service?.replace(/\.Global$/i, ''), service))
    })?.id
}
