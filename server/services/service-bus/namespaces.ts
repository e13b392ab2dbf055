import type { Service } from '../../arm/door.ts'
import { ACTIVE, messagingTypes } from '../shared/messaging.ts'

const ENTITY = { ...ACTIVE, maxSizeInMegabytes: 5120 }

export const serviceBus: Service = {
  types: messagingTypes('Microsoft.ServiceBus/namespaces', { queues: ENTITY, topics: ENTITY }),
}
