import { type Cloud, same } from '../../arm/door.ts'

export interface NetworkAcls {
  virtualNetworkRules?: { id?: string; ignoreMissingVnetServiceEndpoint?: boolean; action?: string; state?: string }[]
}

/** The first subnet that a firewall admits although it is missing or lacks the service's endpoint. */
export function subnetWithoutEndpoint(
  cloud: Cloud,
  acls: NetworkAcls | undefined,
  service: string,
): string | undefined {
  return acls?.virtualNetworkRules?.find(({ id, ignoreMissingVnetServiceEndpoint }) => {
    if (!id || ignoreMissingVnetServiceEndpoint || !cloud.knows(id)) return false
    const endpoints = cloud.get<{ serviceEndpoints?: { service?: string }[] }>(id)?.properties.serviceEndpoints ?? []
    return !endpoints.some((endpoint) => same(endpoint.service?.replace(/\.Global$/i, ''), service))
  })?.id
}
