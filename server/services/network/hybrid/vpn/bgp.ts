import { same } from '../../../../arm/door.ts'

export interface PeeringAddress {
  ipconfigurationId?: string | undefined
  defaultBgpIpAddresses?: string[]
  customBgpIpAddresses?: string[]
  tunnelIpAddresses?: string[]
}

export interface BgpSettings {
  asn?: number
  peerWeight?: number
  bgpPeeringAddress?: string
  bgpPeeringAddresses?: PeeringAddress[]
}

export const AZURE_ASN = 65515

/** What the user sent for one instance of a gateway. Its ID keeps the user's letter case. */
export function customPeering(settings: BgpSettings | undefined, instanceId: string | undefined): PeeringAddress {
  const entry = settings?.bgpPeeringAddresses?.find(({ ipconfigurationId }) => same(ipconfigurationId, instanceId))
  return {
    ipconfigurationId: entry?.ipconfigurationId ?? instanceId,
    customBgpIpAddresses: entry?.customBgpIpAddresses ?? [],
  }
}
