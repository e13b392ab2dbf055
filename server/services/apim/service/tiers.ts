import type { Cloud } from '../../../arm/cloud.ts'
import { same, topLevelOf } from '../../../arm/ids.ts'
import type { ArmRequest } from '../../../arm/request.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import type { Resource } from '../../../arm/service.ts'
import { lazyData } from '../../../package-files.ts'
import { SERVICE, serviceIdOf } from '../scope.ts'

export interface Tier {
  readonly generation: 'consumption' | 'classic' | 'v2'
  readonly maxUnits: number
  /** The values of `virtualNetworkType` that it allows beside `None`. */
  readonly networkTypes?: readonly string[]
  readonly hasRegions?: boolean
  /** The collections below the service that it does not have. */
  readonly lacks: readonly string[]
}

export const tiers: () => Record<string, Tier> = lazyData('apim/tiers.json')

export const tierRules = defineRules({}, `${SERVICE}/*`, {
  'apim-not-in-consumption-tier': {
    summary: 'A service is asked for what its tier lacks: groups or users in Consumption, workspaces in Developer.',
    code: 'MethodNotAllowedInPricingTier',
    basis: 'reported',
    evidence: [
      'https://github.com/Azure/apiops/issues/686',
      'https://github.com/hashicorp/terraform-provider-azurerm/issues/10750',
      'https://learn.microsoft.com/azure/api-management/api-management-features',
    ],
    wayOut: 'Choose a tier that has the feature.',
  },
})

/** The tier of a service. One that Azure does not have is let in only by turning a rule off, and then acts as Premium. */
export function tierOf({ sku }: Resource<unknown>): Tier {
  return tiers()[Object.hasOwn(tiers(), sku?.name ?? '') ? (sku?.name ?? '') : 'Premium'] as Tier
}

/** The name of the tier of the service that an ID lies in. */
export function tierNameOf(cloud: Cloud, id: string): string | undefined {
  return cloud.get(serviceIdOf(id))?.sku?.name
}

export function guardTier({ id, segments }: ArmRequest, cloud: Cloud): void {
  const topLevel = id && topLevelOf(id)
  const service = same(topLevel?.type, SERVICE) ? cloud.get(topLevel?.key) : undefined
  if (!service) return
  const [collection, , below] = segments.slice(service.id.split('/').length - 1)
  const asked = same(collection, 'products') ? below : collection
  if (tierOf(service).lacks.some((lacking) => same(lacking, asked))) {
    cloud.refuse(tierRules['apim-not-in-consumption-tier'], `Method not allowed in ${service.sku?.name} pricing tier`)
  }
}
