// The two sides of a connection between a manager and a subscription or a management group.

import type { Cloud, Resource, Service, Write } from '../../../../arm/door.ts'
import { defineType, parseId, same, tenantOf } from '../../../../arm/door.ts'
import { parentIdOf } from '../../links.ts'
import { isOneOf } from '../../values.ts'
import { IMMEDIATE, withSystemData } from '../conventions.ts'
import { MANAGER, type ManagerProperties, scopesOf } from './managers.ts'

const SCOPE_CONNECTION = `${MANAGER}/scopeConnections`
const MANAGER_CONNECTION = 'Microsoft.Network/networkManagerConnections'

interface ConnectionProperties {
  resourceId?: string
  tenantId?: string
  networkManagerId?: string
  connectionState?: string
}

/** A scope's side of a connection waits until the manager has the scope, or has asked for it. */
function presentManagerConnection(view: Resource<ConnectionProperties>, cloud: Cloud): void {
  const manager = cloud.get<ManagerProperties>(view.properties.networkManagerId, MANAGER)
  const requested = manager ? cloud.children<ConnectionProperties>(manager.id, 'scopeConnections') : []
  const scopes = [
    ...(manager ? scopesOf(manager) : []),
    ...requested.flatMap(({ properties }) => properties.resourceId ?? []),
  ]
  view.properties.connectionState = isOneOf(parentIdOf(view), scopes) ? 'Connected' : 'Pending'
}

/** The manager's side needs no consent within its own tenant. */
function shapeScopeConnection({ cloud, resource: { properties } }: Write<ConnectionProperties>): void {
  const scope = parseId(properties.resourceId ?? '')
  const isOwn =
    same(properties.tenantId, tenantOf(cloud.request)) || scope?.subscription === cloud.request?.id?.subscription
  properties.connectionState = isOwn ? 'Connected' : 'Pending'
}

export const scopeConnections: Service = {
  types: [
    defineType<ConnectionProperties>({ type: SCOPE_CONNECTION, shape: shapeScopeConnection }),
    defineType<ConnectionProperties>({
      type: MANAGER_CONNECTION,
      conventions: IMMEDIATE,
      defaults: { properties: { description: '' } },
      present: presentManagerConnection,
    }),
    ...[SCOPE_CONNECTION, MANAGER_CONNECTION].map(withSystemData),
  ],
}
