// What Microsoft.Cdn no longer creates.
import { defineRules, providerDocs, type Service } from '../../arm/door.ts'
import { quickstartRuns } from '../network/retirements.ts'
import { FRONT_DOOR, PROFILE } from './conventions.ts'

const rules = defineRules(FRONT_DOOR, PROFILE, {
  'cdn-classic-retired': {
    summary: 'A classic CDN profile is created.',
    when: { 'sku.name': ['Standard_Microsoft', 'Standard_Akamai', 'Standard_Verizon', 'Premium_Verizon'] },
    retiredFrom: '2025-10-01',
    message: 'Azure CDN from Microsoft (classic) no longer support new profile creation.',
    basis: 'reported',
    evidence: [providerDocs('cdn_profile'), quickstartRuns('101-cdn-with-custom-origin')],
    wayOut: 'Use Front Door Standard or Premium: azurerm_cdn_frontdoor_profile.',
  },
})

export const cdnRetirements: Service = { rules: [rules] }
