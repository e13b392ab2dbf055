import { type Cloud, extendType, parseId, type Service, same, type Write } from '../../../arm/door.ts'
import { conventionRules, PLAN, SLOT } from '../conventions.ts'
import { type PlanProperties, sitesOn } from '../plans.ts'
import { sizeOf } from '../tiers.ts'
import { type App, type AppProperties, type AppWrite, planOf, productionOf, tierOf } from './model.ts'
import { appRules } from './rules.ts'

/** Holds for an app that is written, and for each app of a plan that is scaled. */
function checkFitsTier(cloud: Cloud, app: App): void {
  const tier = tierOf(cloud, app)
  if (!tier) return
  const { alwaysOn, use32BitWorkerProcess } = app.properties.siteConfig
  if (alwaysOn && tier.computeMode !== 'Dedicated') cloud.refuse(appRules['web-always-on-free-plan'])
  if (!use32BitWorkerProcess && tier.computeMode === 'Shared')
    cloud.refuse(appRules['web-64-bit-on-free-plan'], [app.name])
  if (app.type === SLOT && cloud.children(productionOf(cloud, app).id, 'slots').length > tier.slots) {
    cloud.refuse(appRules['web-slot-limit'], [tier.tier])
  }
}

export function checkPlan({ cloud, resource }: AppWrite): void {
  const { serverFarmId } = resource.properties
  if (!serverFarmId) return
  const planId = parseId(serverFarmId)
  if (!planId || !same(planId.type, PLAN)) cloud.refuse(conventionRules['web-reference-malformed'], ['ServerFarmId'])
  else if (planOf(cloud, resource)) checkFitsTier(cloud, resource)
  else if (cloud.knows(planId.id)) cloud.refuse(conventionRules['web-dangling-reference'], ['serverFarm', planId.name])
}

export const planScaling: Service = {
  types: [
    extendType<PlanProperties>({
      type: PLAN,
      check({ cloud, resource, previous }: Write<PlanProperties>): void {
        if (!previous || sizeOf(previous)?.tier === sizeOf(resource)?.tier) return
        for (const app of sitesOn<AppProperties>(cloud, resource.id)) checkFitsTier(cloud, app)
      },
    }),
  ],
}
