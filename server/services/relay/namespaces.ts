import type { Service } from '../../arm/door.ts'
import { messagingTypes } from '../shared/messaging.ts'

export const relay: Service = {
  types: messagingTypes('Microsoft.Relay/namespaces', {
    hybridConnections: { requiresClientAuthorization: true, listenerCount: 0 },
  }),
}
