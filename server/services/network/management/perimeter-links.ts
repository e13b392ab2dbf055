// A link between two perimeters shows in the far one as a link reference, which outlives it.

import { type Cloud, defineType, type Removal, type Resource, type Service, type Write } from '../../../arm/door.ts'
import { parentIdOf } from '../links.ts'
import { networkType } from '../network-type.ts'
import { PERIMETER, type PerimeterProperties } from './perimeters.ts'

interface LinkProperties {
  autoApprovedRemotePerimeterResourceId?: string
  localInboundProfiles?: string[]
  remoteInboundProfiles?: string[]
  status?: string
}

const ALL_PROFILES = {
  localInboundProfiles: ['*'],
  localOutboundProfiles: ['*'],
  remoteInboundProfiles: ['*'],
  remoteOutboundProfiles: ['*'],
}
const APPROVED = { properties: { ...ALL_PROFILES, status: 'Approved', description: 'Auto Approved.' } }

function remoteFacts(
  cloud: Cloud,
  perimeterId: string | undefined,
): { remotePerimeterGuid: string | undefined; remotePerimeterLocation: string | undefined } {
  const perimeter = cloud.get<PerimeterProperties>(perimeterId)
  return { remotePerimeterGuid: perimeter?.properties.perimeterGuid, remotePerimeterLocation: perimeter?.location }
}

function referenceIdOf(cloud: Cloud, link: Resource<LinkProperties>): string {
  const guid = remoteFacts(cloud, parentIdOf(link)).remotePerimeterGuid
  return `${link.properties.autoApprovedRemotePerimeterResourceId}/linkReferences/Ref-from-${link.name}-${guid}`
}

function showInRemote({ cloud, resource }: Write<LinkProperties>): void {
  const {
    autoApprovedRemotePerimeterResourceId: remoteId,
    localInboundProfiles,
    remoteInboundProfiles,
  } = resource.properties
  if (!remoteFacts(cloud, remoteId).remotePerimeterGuid) return
  const properties = {
    remotePerimeterResourceId: parentIdOf(resource),
    ...remoteFacts(cloud, parentIdOf(resource)),
    localInboundProfiles: remoteInboundProfiles,
    remoteInboundProfiles: localInboundProfiles,
  }
  cloud.put(referenceIdOf(cloud, resource), { properties })
}

export const perimeterLinks: Service = {
  types: [
    networkType<LinkProperties>({
      type: `${PERIMETER}/links`,
      defaults: APPROVED,
      constraints: [{ required: 'properties.autoApprovedRemotePerimeterResourceId' }],
      shape({ cloud, resource: { properties } }: Write<LinkProperties>): void {
        Object.assign(properties, remoteFacts(cloud, properties.autoApprovedRemotePerimeterResourceId))
      },
      effects: showInRemote,
      beforeRemove({ cloud, resource }: Removal<LinkProperties>): void {
        cloud.update<LinkProperties>(referenceIdOf(cloud, resource), ({ properties }) => {
          properties.status = 'Disconnected'
        })
      },
    }),
    defineType({ type: `${PERIMETER}/linkReferences`, defaults: APPROVED }),
  ],
}
