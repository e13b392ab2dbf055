import { parseId, same } from '../../arm/ids.ts'
import { findRegion } from '../../arm/regions.ts'
import { providerFile, providerIssue } from '../../arm/rules/evidence.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import type { Write } from '../../arm/service.ts'
import { conventionRules, ENVIRONMENT, PLAN, STATIC_SITE } from './conventions.ts'
import { INVALID_BECAUSE, INVALID_VALUE, invalidValue, WEB_RULES } from './errors.ts'
import type { PlanProperties } from './plans.ts'
import { findSize } from './tiers.ts'

const PLAN_SOURCE = providerFile('internal/services/appservice/service_plan_resource.go')
const INFERRED = { types: [PLAN], status: 400, basis: 'inferred', evidence: [PLAN_SOURCE] } as const

export const REGION_LACKS_FEATURE = {
  extendedCode: '59911',
  template: 'Requested features are not supported in region. Please try another region.',
}

export const planRules = defineRules(WEB_RULES, [], {
  'web-unknown-sku': {
    ...INFERRED,
    ...INVALID_VALUE,
    summary: 'A plan or static site names a SKU that does not exist.',
    types: [PLAN, STATIC_SITE],
  },
  'web-plan-delete-in-use': {
    summary: 'A plan that still has apps is deleted.',
    types: PLAN,
    status: 409,
    extendedCode: '11003',
    template: "Server farm '{0}' cannot be deleted because it has web app(s) {1} assigned to it.",
    basis: 'reported',
    evidence: [providerIssue(13377), providerIssue(12232)],
    wayOut: 'Give the new plan another name and set create_before_destroy, so that the apps move first.',
  },
  'web-zones-not-in-region': {
    ...REGION_LACKS_FEATURE,
    summary: 'A zone-redundant plan or environment is asked for in a region without availability zones.',
    types: [PLAN, ENVIRONMENT],
    status: 400,
    basis: 'recorded',
    evidence: [],
  },
  'web-plan-beyond-tier': {
    ...INFERRED,
    ...INVALID_BECAUSE,
    summary: 'A plan asks for more workers than its tier has, or for zone redundancy on a tier without it.',
  },
  'web-plan-environment-mismatch': {
    ...INFERRED,
    ...INVALID_BECAUSE,
    summary:
      "An Isolated plan has no App Service Environment, or a plan's tier or region does not fit its environment.",
  },
  'web-plan-os-fixed': {
    ...INFERRED,
    ...INVALID_BECAUSE,
    summary: 'An existing plan is changed between Windows and Linux.',
  },
})

function checkEnvironment({ cloud, resource }: Write<PlanProperties>, isIsolated: boolean): void {
  const target = resource.properties.hostingEnvironmentProfile?.id
  if (!target) {
    if (isIsolated)
      cloud.refuse(planRules['web-plan-environment-mismatch'], [
        'Sku',
        'Isolated plans need an App Service Environment.',
      ])
    return
  }
  const targetId = parseId(target)
  if (!targetId) throw invalidValue('HostingEnvironmentProfile.Id')
  const environment = cloud.get(target, ENVIRONMENT)
  if (!environment) {
    if (cloud.knows(target))
      cloud.refuse(conventionRules['web-dangling-reference'], ['HostingEnvironment', targetId.name])
  } else if (environment.location !== resource.location) {
    cloud.refuse(planRules['web-plan-environment-mismatch'], [
      'Location',
      `App Service Environment ${environment.name} is in another region.`,
    ])
  } else if (!isIsolated && same(environment.kind, 'ASEV3')) {
    cloud.refuse(planRules['web-plan-environment-mismatch'], [
      'Sku',
      'An App Service Environment holds Isolated plans only.',
    ])
  }
}

export function checkPlan(write: Write<PlanProperties>): void {
  const { cloud, resource, previous } = write
  const { reserved, zoneRedundant } = resource.properties
  if (previous && previous.properties.reserved !== reserved) {
    cloud.refuse(planRules['web-plan-os-fixed'], [
      'Reserved',
      'The operating system of an App Service plan cannot be changed.',
    ])
  }
  const size = resource.sku && findSize(resource.sku)
  if (!size) return
  const capacity = resource.sku?.capacity ?? 0
  if (capacity < 0 || capacity > size.maxWorkers) {
    cloud.refuse(planRules['web-plan-beyond-tier'], [
      'Sku.Capacity',
      `The ${size.tier} tier allows at most ${size.maxWorkers} workers.`,
    ])
  }
  if (zoneRedundant && !size.hasZones) {
    cloud.refuse(planRules['web-plan-beyond-tier'], [
      'ZoneRedundant',
      `The ${size.tier} tier does not offer zone redundancy.`,
    ])
  }
  if (zoneRedundant && findRegion(resource.location ?? '')?.zones === 0)
    cloud.refuse(planRules['web-zones-not-in-region'])
  checkEnvironment(write, size.isIsolated ?? false)
}
