// The network interface that Azure makes for a private endpoint or a private link service.

import { type Cloud, defineRules, idOf, type Removal, type Resource, type Write } from '../../../../arm/door.ts'
import type { SubResource } from '../../../shared/relations.ts'
import { NETWORK } from '../../rules.ts'
import { INTERFACE } from '../interface-rules.ts'

export interface OwnerProperties {
  resourceGuid?: string
  networkInterfaces?: SubResource[]
  customNetworkInterfaceName?: string
}

export interface OwnedConfiguration {
  readonly name: string
  readonly properties: object
}

export const ownedInterfaceRules = defineRules(NETWORK, 'privateEndpoints', {
  'private-endpoint-nic-name-taken': {
    summary: "The custom name for a private endpoint's network interface belongs to another interface.",
  },
})

export function interfaceIdOf(owner: Resource<OwnerProperties> | undefined): string {
  return owner?.properties.networkInterfaces?.[0]?.id ?? ''
}

/** For `shape`: gives the owner its GUID and the ID of its interface. */
export function nameInterface({ cloud, resource: { id, name, properties }, previous }: Write<OwnerProperties>): void {
  properties.resourceGuid = previous?.properties.resourceGuid ?? cloud.random.guid()
  if (previous) return
  const idFor = (interfaceName: string): string => `${idOf(id).group?.id}/providers/${INTERFACE}/${interfaceName}`
  const custom =
    properties.customNetworkInterfaceName && idFor(properties.customNetworkInterfaceName.replaceAll('/', ' '))
  const isTaken = custom && cloud.get(custom)
  if (isTaken)
    cloud.refuse(
      ownedInterfaceRules['private-endpoint-nic-name-taken'],
      `The network interface ${custom} of ${id} already exists.`,
    )
  const generated = idFor(`${name.slice(0, 39)}.nic.${cloud.random.guid()}`)
  properties.networkInterfaces = [{ id: custom && !isTaken ? custom : generated }]
}

export function putInterface(
  cloud: Cloud,
  owner: Resource<OwnerProperties>,
  field: 'privateEndpoint' | 'privateLinkService',
  ipConfigurations: readonly OwnedConfiguration[],
): void {
  const { id, location, tags } = owner
  cloud.put(interfaceIdOf(owner), { location, tags, managedBy: id, properties: { [field]: { id }, ipConfigurations } })
}

/** For `afterRemove`. */
export function removeInterface({ cloud, resource }: Removal<OwnerProperties>): void {
  if (interfaceIdOf(resource)) cloud.remove(interfaceIdOf(resource))
}
