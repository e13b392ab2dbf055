import type { Service, Write } from '../../../arm/door.ts'
import { defineRules, extendType, findRegion } from '../../../arm/door.ts'
import { NETWORK } from '../rules.ts'

const TYPES = ['publicIPAddresses', 'publicIPPrefixes', 'natGateways', 'azureFirewalls', 'bastionHosts']

const rules = defineRules(NETWORK, TYPES, {
  'zones-changed': {
    summary: 'The availability zones of an existing resource are changed.',
    immutable: 'zones',
    stage: 'after-check',
    code: 'ResourceAvailabilityZonesCannotBeModified',
    evidence: ['https://github.com/Azure/AzOps/issues/701'],
    wayOut: 'Replace the resource.',
  },
  'region-without-zones': {
    summary: 'Availability zones are asked for in a region that has none.',
    when: { zones: true },
    forbids: ({ resource }): boolean => findRegion(resource.location ?? '')?.zones === 0,
    stage: 'after-check',
    code: 'LocationNotSupportAvailabilityZones',
    extras: { fromResourceManager: true },
    message: "The resource '{type}/{name}' does not support availability zones at location '{location}'.",
    evidence: ['https://github.com/pivotal/paving/issues/79'],
  },
})

/** A write that leaves `zones` out keeps them, and so changes nothing. */
function keepZones({ resource, previous }: Write): void {
  if (previous?.zones) resource.zones ??= previous.zones
}

export const zones: Service = {
  rules: [rules],
  types: TYPES.map((type) => extendType({ type: `Microsoft.Network/${type}`, shape: keepZones })),
}
