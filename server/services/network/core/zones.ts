import { shortName } from '../../../arm/errors.ts'
import { findRegion } from '../../../arm/regions.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { extendType, type RegisteredBehaviour, type Write } from '../../../arm/service.ts'
import { generalRules } from '../general-rules.ts'
import { NETWORK } from '../rules.ts'

const TYPES = ['publicIPAddresses', 'publicIPPrefixes', 'natGateways', 'azureFirewalls', 'bastionHosts']

export const zoneRefusals = defineRules(NETWORK, TYPES, {
  'region-without-zones': {
    summary: 'Availability zones are asked for in a region that has none.',
    code: 'LocationNotSupportAvailabilityZones',
    extras: { fromResourceManager: true },
    evidence: ['https://github.com/pivotal/paving/issues/79'],
  },
  'zones-changed': {
    summary: 'The availability zones of an existing resource are changed.',
    code: 'ResourceAvailabilityZonesCannotBeModified',
    evidence: ['https://github.com/Azure/AzOps/issues/701'],
    wayOut: 'Replace the resource.',
  },
})

/** The refusals of a top-level type that has `zones`. */
export function zoneRules(type: string): RegisteredBehaviour[] {
  return [
    generalRules({ type, maxNameLength: false, immutable: { zones: zoneRefusals['zones-changed'] } }),
    extendType({
      type,
      shape({ resource, previous }: Write): void {
        if (previous?.zones) resource.zones ??= previous.zones
      },
      check({ cloud, id, resource: { zones, location = '' } }: Write): void {
        if (!zones?.length || findRegion(location)?.zones !== 0) return
        cloud.refuse(
          zoneRefusals['region-without-zones'],
          `The resource '${shortName(id)}' does not support availability zones at location '${location}'.`,
        )
      },
    }),
  ]
}
