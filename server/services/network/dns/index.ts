import type { Service } from '../../../arm/door.ts'
import { forwardingRulesets } from './forwarding-rulesets.ts'
import { privateZones } from './private-zones.ts'
import { publicZones } from './public-zones.ts'
import { dnsResolvers } from './resolvers.ts'

export const dnsServices: readonly Service[] = [publicZones, privateZones, dnsResolvers, forwardingRulesets]
