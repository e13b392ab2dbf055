import type { Service } from '../../arm/service.ts'
import { messagingTypes } from '../shared/messaging.ts'

export const relay: Service = {
  types: messagingTypes('Microsoft.Relay/namespaces', {
    hybridConnections: { requiresClientAuthorization: true, listenerCount: 0 },
  }),
}
