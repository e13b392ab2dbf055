import type { Cloud } from '../../../arm/cloud.ts'
import { parseId, same } from '../../../arm/ids.ts'
import { extendType, type Service, type Write } from '../../../arm/service.ts'
import { valueAt } from '../../../common/json.ts'
import { parseCidr } from '../../network/cidr.ts'
import { conventionRules, PLAN, SLOT } from '../conventions.ts'
import { invalidValue } from '../errors.ts'
import { type Plan, type PlanProperties, sitesOn, sizeOf } from '../plans.ts'
import { type App, type AppProperties, fullName, hiddenOf, planOf, productionOf, tierOf } from './model.ts'
import { appRules } from './rules.ts'
import { RULE_LISTS } from './site-config.ts'

export function isHostLabel(name: string): boolean {
  return /^(?!-)[\p{L}\p{N}-]{1,63}(?<!-)$/u.test(name)
}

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

function checkName({ cloud, id, resource }: Write<AppProperties>): void {
  const host = resource.properties.defaultHostName
  const isReserved = id.isChild && same(id.name, 'production')
  if (!isHostLabel(id.name) || id.name.length > 60 || isReserved) cloud.refuse(appRules['web-name-invalid'], [host])
  // A gateway's listener may carry an app's name too.
  const apps = cloud.lookup(`host:${host}`).filter(({ type }) => /^Microsoft\.Web\//i.test(type))
  if (apps.length > 1) cloud.refuse(appRules['web-name-taken'], [fullName(resource, '-')])
}

function checkPlan({ cloud, resource, previous, hidden }: Write<AppProperties>, plan: Plan): void {
  const { properties } = resource
  if (plan.location !== resource.location) cloud.refuse(appRules['web-plan-in-other-region'], ['serverFarm', plan.name])
  if (previous && planOf(cloud, previous) && !same(previous.properties.webSpace, properties.webSpace)) {
    cloud.refuse(appRules['web-move-across-webspaces'], [resource.name, plan.name])
  }
  if (properties.siteConfig.linuxFxVersion && !properties.reserved)
    cloud.refuse(appRules['web-stack-for-other-os'], ['LinuxFxVersion'])
  if (plan.sku?.tier !== 'FlexConsumption' || resource.type === SLOT) return
  if (!properties.functionAppConfig) {
    const reason =
      'The FunctionAppConfig section was not specified in the request, which is required for Flex Consumption sites.'
    cloud.refuse(appRules['web-flex-consumption-shape'], ['Site.FunctionAppConfig', reason])
  }
  if (valueAt(hidden, 'appsettings.FUNCTIONS_WORKER_RUNTIME')) {
    const setting =
      'The following app setting (Site.SiteConfig.AppSettings.FUNCTIONS_WORKER_RUNTIME) for Flex Consumption sites'
    cloud.refuse(appRules['web-flex-consumption-shape'], [setting, 'Please remove or rename it before retrying.'])
  }
  if (sitesOn(cloud, plan.id).length > 1) {
    cloud.refuse(appRules['web-flex-consumption-shape'], [
      'ServerFarmId',
      'There can only be one site per Flex Consumption serverfarm.',
    ])
  }
}

function checkSettings({ cloud, resource }: Write<AppProperties>): void {
  for (const { ipAddress, subnetMask, tag } of RULE_LISTS.flatMap((list) => resource.properties.siteConfig[list])) {
    if (!ipAddress || subnetMask || same(tag, 'ServiceTag')) continue
    if (!ipAddress.split(',').every((range) => parseCidr(range.trim()))) {
      cloud.refuse(appRules['web-access-rule-not-cidr'], [
        'IpSecurityRestriction.IpAddress',
        'It must be in CIDR format.',
      ])
    }
  }
  const withColon = Object.keys(hiddenOf(cloud, resource).appsettings ?? {}).find((name) => name.includes(':'))
  if (withColon && resource.properties.reserved) cloud.refuse(appRules['web-linux-setting-name'], [withColon])
}

export function checkApp(write: Write<AppProperties>): void {
  const { cloud, resource, previous } = write
  const { serverFarmId } = resource.properties
  const planId = parseId(serverFarmId ?? '')
  if (serverFarmId && !same(planId?.type, PLAN)) throw invalidValue('ServerFarmId')
  const plan = planOf(cloud, resource)
  if (plan) checkPlan(write, plan)
  else if (planId && cloud.knows(planId.id))
    cloud.refuse(conventionRules['web-dangling-reference'], ['serverFarm', planId.name])
  if (!previous) checkName(write)
  checkFitsTier(cloud, resource)
  checkSettings(write)
}

export const planScaling: Service = {
  rules: [appRules],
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
