import type { Service } from '../../arm/door.ts'
import { ACTIVE, messagingTypes } from '../shared/messaging.ts'

export const eventHubs: Service = {
  types: messagingTypes('Microsoft.EventHub/namespaces', { eventhubs: ACTIVE }, { maximumThroughputUnits: 0 }),
}
