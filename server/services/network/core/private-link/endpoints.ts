import type { Cloud } from '../../../../arm/cloud.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import {
  defineType,
  extendType,
  type RegisteredBehaviour,
  type Removal,
  type Resource,
  type Service,
  type Write,
} from '../../../../arm/service.ts'
import { stableGuid } from '../../../../common/digest.ts'
import { generalRules } from '../../general-rules.ts'
import type { Link } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { delegatedServices, type SubnetProperties } from '../../subnets.ts'
import {
  CONNECTION_FIELDS,
  type Connection,
  type ConnectionProperties,
  checkConnection,
  connectionRules,
  connectionsOf,
  connectTarget,
  ENDPOINT,
  shapeConnection,
  stateOf,
} from './connections.ts'
import {
  nameInterface,
  type OwnedConfiguration,
  type OwnerProperties,
  ownedInterfaceRules,
  putInterface,
  removeInterface,
} from './owned-interface.ts'
import { hostsOf, TARGET_KINDS } from './targets.ts'
import {
  type HostAddresses,
  hostAddressesOf,
  syncRecords,
  zoneConfigsOf,
  zoneGroupRules,
  zoneGroupTypes,
} from './zone-groups.ts'

interface EndpointProperties extends OwnerProperties {
  subnet?: Link
  applicationSecurityGroups?: Link[]
  ipConfigurations?: {
    name?: string
    properties?: { groupId?: string; memberName?: string; privateIPAddress?: string }
  }[]
  customDnsConfigs?: HostAddresses[]
}

const rules = defineRules(NETWORK, 'privateEndpoints', {
  'private-endpoint-in-delegated-subnet': {
    summary: 'A private endpoint is put in a subnet that is delegated to a service.',
    code: 'PrivateEndpointCreationNotAllowedAsSubnetIsDelegated',
    basis: 'inferred',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/47048'],
    wayOut: 'Give private endpoints a subnet of their own.',
  },
  'private-endpoint-needs-one-connection': {
    summary: 'A private endpoint has no connection, or more than one.',
  },
})

/** One configuration for each chosen address or, without those, for each group. */
function configurationsFor(cloud: Cloud, { id, properties }: Resource<EndpointProperties>): OwnedConfiguration[] {
  const { privateLinkServiceId = '', groupIds = [] } = connectionsOf(cloud, id)[0]?.properties ?? {}
  const { subnet, applicationSecurityGroups, ipConfigurations: chosen = [] } = properties
  const dynamic = (groupIds.length > 0 ? groupIds : ['']).map((groupId) => ({
    name: `privateEndpointIpConfig.${stableGuid(id, groupId)}`,
    properties: { groupId },
  }))
  const wanted: typeof chosen = chosen.length > 0 ? chosen : dynamic
  const groupsWithHosts = new Set<string>()
  return wanted.map(({ name = '', properties: own }, index) => {
    const groupId = own?.groupId ?? ''
    const { memberName = groupId, privateIPAddress } = own ?? {}
    const hosts = hostsOf(cloud, privateLinkServiceId, groupId || (groupIds[0] ?? '')) ?? []
    const fqdns = groupsWithHosts.has(groupId) ? [] : hosts
    groupsWithHosts.add(groupId)
    const allocation = { privateIPAddress, privateIPAllocationMethod: privateIPAddress ? 'Static' : 'Dynamic' }
    const privateLinkConnectionProperties = { groupId, requiredMemberName: memberName, fqdns }
    return {
      name,
      properties: {
        subnet,
        applicationSecurityGroups,
        primary: index === 0,
        ...allocation,
        privateLinkConnectionProperties,
      },
    }
  })
}

function checkEndpoint({ cloud, resource: { id, properties } }: Write<EndpointProperties>): void {
  if (connectionsOf(cloud, id).length !== 1) {
    cloud.refuse(
      rules['private-endpoint-needs-one-connection'],
      `Private endpoint ${id} must have exactly one private link service connection.`,
    )
  }
  const subnet = cloud.get<SubnetProperties>(properties.subnet?.id)
  if (subnet && delegatedServices(subnet).length > 0) {
    cloud.refuse(
      rules['private-endpoint-in-delegated-subnet'],
      `Private endpoint ${id} cannot be created as subnet ${subnet.id} is delegated.`,
    )
  }
}

function endpointSide(field: string): RegisteredBehaviour[] {
  const type = `${ENDPOINT}/${field}`
  return [
    defineType<ConnectionProperties>({
      type,
      shape: shapeConnection,
      check: checkConnection,
      effects: connectTarget,
      afterRemove({ cloud, hidden }: Removal<ConnectionProperties>): void {
        if (typeof hidden.targetSideId === 'string') cloud.remove(hidden.targetSideId)
      },
      present(view: Connection, cloud: Cloud): void {
        view.properties.privateLinkServiceConnectionState = stateOf(cloud, view)
      },
    }),
    generalRules({
      type,
      required: ['properties.privateLinkServiceId'],
      immutable: { 'properties.privateLinkServiceId': true, 'properties.groupIds': true },
    }),
  ]
}

function targetSide(type: string): RegisteredBehaviour[] {
  return [
    extendType({
      type,
      present({ id, properties }: Resource, cloud: Cloud): void {
        const connections = cloud.children(id, 'privateEndpointConnections')
        if (connections.length > 0) {
          Object.assign(properties, { privateEndpointConnections: connections.map((side) => cloud.view(side.id)) })
        }
      },
    }),
    extendType<ConnectionProperties>({
      type: `${type}/privateEndpointConnections`,
      isSufficient: true,
      effects({ cloud, resource }: Write<ConnectionProperties>): void {
        const endpointId = resource.properties.privateEndpoint?.id
        if (endpointId) syncRecords(cloud, endpointId)
      },
    }),
  ]
}

/** An approval names only the new state. The rest of the target's side stays, in any namespace. */
function keepTargetSide({ id, resource, previous }: Write): void {
  if (!previous || !id.typeKey.endsWith('/privateendpointconnections')) return
  const state =
    resource.properties.privateLinkServiceConnectionState ?? previous.properties.privateLinkServiceConnectionState
  Object.assign(resource.properties, previous.properties, { privateLinkServiceConnectionState: state })
}

export const privateEndpoints: Service = {
  rules: [connectionRules, rules, ownedInterfaceRules, zoneGroupRules],
  shapeEvery: keepTargetSide,
  types: [
    defineType<EndpointProperties>({
      type: ENDPOINT,
      inline: Object.fromEntries(CONNECTION_FIELDS.map((field) => [field, {}])),
      defaults: { properties: { customNetworkInterfaceName: '', ipConfigurations: [], ipVersionType: 'IPv4' } },
      shape: nameInterface,
      check: checkEndpoint,
      effects({ cloud, resource }: Write<EndpointProperties>): void {
        putInterface(cloud, resource, 'privateEndpoint', configurationsFor(cloud, resource))
        syncRecords(cloud, resource.id)
      },
      afterRemove: removeInterface,
      present({ id, properties }: Resource<EndpointProperties>, cloud: Cloud): void {
        const hasRecords = zoneConfigsOf(cloud, id).some((config) => config.properties.recordSets?.length)
        properties.customDnsConfigs = hasRecords ? [] : hostAddressesOf(cloud, id)
      },
    }),
    generalRules({
      type: ENDPOINT,
      required: ['properties.subnet.id'],
      sameRegion: ['properties.subnet.id', 'properties.applicationSecurityGroups.id'],
      immutable: { 'properties.subnet.id': true },
      tidiesReferences: true,
    }),
    ...CONNECTION_FIELDS.flatMap(endpointSide),
    ...TARGET_KINDS.flatMap(({ type }) => targetSide(type)),
    ...zoneGroupTypes,
  ],
}
