import { type Cloud, extendType, parseId, type Service, same, type Write } from '../../../arm/door.ts'
import { conventionRules, PLAN, SLOT } from '../conventions.ts'
import { type PlanProperties, sitesOn } from '../plans.ts'
import { sizeOf } from '../tiers.ts'
import {
  type App,
  type AppProperties,
  type AppWrite,
  fullName,
  hiddenOf,
  planOf,
  productionOf,
  tierOf,
} from './model.ts'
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

function checkNameIsFree({ cloud, resource }: AppWrite): void {
  // A gateway's listener may carry an app's name too.
  const holders = cloud.lookup(`host:${resource.properties.defaultHostName}`)
  const apps = holders.filter(({ type }) => /^Microsoft\.Web\//i.test(type))
  if (apps.length > 1) cloud.refuse(appRules['web-name-taken'], [fullName(resource, '-')])
}

function checkPlan({ cloud, resource, previous }: AppWrite): void {
  const { serverFarmId, webSpace } = resource.properties
  if (!serverFarmId) return
  const planId = parseId(serverFarmId)
  const plan = planOf(cloud, resource)
  if (!planId || !same(planId.type, PLAN)) {
    cloud.refuse(conventionRules['web-reference-malformed'], ['ServerFarmId'])
  } else if (plan) {
    if (plan.location !== resource.location)
      cloud.refuse(appRules['web-plan-in-other-region'], ['serverFarm', plan.name])
    if (previous && planOf(cloud, previous) && !same(previous.properties.webSpace, webSpace))
      cloud.refuse(appRules['web-move-across-webspaces'], [resource.name, plan.name])
  } else if (cloud.knows(planId.id)) {
    cloud.refuse(conventionRules['web-dangling-reference'], ['serverFarm', planId.name])
  }
}

export function checkApp(write: AppWrite): void {
  const { cloud, resource, previous } = write
  checkPlan(write)
  if (!previous) checkNameIsFree(write)
  checkFitsTier(cloud, resource)
  const withColon = Object.keys(hiddenOf(cloud, resource).appsettings ?? {}).find((name) => name.includes(':'))
  if (withColon && resource.properties.reserved) cloud.refuse(appRules['web-linux-setting-name'], [withColon])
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
