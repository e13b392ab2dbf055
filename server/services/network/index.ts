import type { Service } from '../../arm/door.ts'
import { networkConventions } from './conventions.ts'
import { coreServices } from './core/index.ts'
import { deliveryServices } from './delivery/index.ts'
import { dnsServices } from './dns/index.ts'
import { hybridServices } from './hybrid/index.ts'
import { managementServices } from './management/index.ts'
import { referenceTypes } from './reference-types.ts'
import { networkRetirements } from './retirements.ts'

export const networkServices: readonly Service[] = [
  networkConventions,
  referenceTypes,
  ...coreServices,
  ...deliveryServices,
  ...dnsServices,
  ...hybridServices,
  ...managementServices,
  networkRetirements,
]
