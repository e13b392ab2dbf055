import type { ArmRequest, Cloud, Resource, ResourceId, Service, Write } from '../../arm/door.ts'
import { defineRules, defineType, notImplemented, providerIssue, requireResource } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { isObject } from '../../common/json.ts'
import { lazyData } from '../../package-files.ts'
import { scopedList } from '../shared/scoped-lists.ts'

const SETTING = 'Microsoft.Insights/diagnosticSettings'
const CATEGORY = 'Microsoft.Insights/diagnosticSettingsCategories'

interface Categories {
  logs: string[]
  metrics?: string[]
}

/** By lower-cased type, with `;functionapp` for that kind of site. The logs are the common ones, and not all. */
const categories: () => Record<string, Categories> = lazyData('neighbours/diagnostic-categories.json')

const rules = defineRules({}, SETTING, {
  'diagnostic-category-unsupported': {
    summary: 'A diagnostic setting enables a log of a resource that has only metrics, such as a storage account.',
    when: ({ cloud, id }: Write): boolean => categoriesOf(cloud, id.parent)?.logs.length === 0,
    forbids: ({ resource }: Write): string | undefined => enabled(resource, 'logs')[0],
    code: 'BadRequest',
    message: "Category '{found}' is not supported.",
    evidence: [providerIssue(2985), providerIssue(8275)],
    wayOut: "For storage logs, target the account's blobServices/default, or another of its services.",
  },
  'diagnostic-sink-reused': {
    summary: 'Two diagnostic settings of a resource send the same category to the same place.',
    unique: flowsOf,
    status: 409,
    code: 'Conflict',
    message:
      "A data sink is already used in diagnostic setting '{rival.name}'. Data sinks can't be reused in different settings on the same category for the same resource.",
    evidence: [providerIssue(21161)],
  },
})

function categoriesOf(cloud: Cloud, scope: ResourceId | undefined): Categories | undefined {
  const isFunctionApp = cloud.get(scope?.key)?.kind?.includes('functionapp')
  return categories()[`${scope?.typeKey}${isFunctionApp ? ';functionapp' : ''}`]
}

function enabled({ properties }: Resource, field: 'logs' | 'metrics'): string[] {
  const entries = Array.isArray(properties[field]) ? properties[field].filter(isObject) : []
  return entries.filter((entry) => entry.enabled).map((entry) => String(entry.category ?? entry.categoryGroup))
}

/** One key for each category that goes to each place. */
function flowsOf(setting: Resource): string[] {
  const { workspaceId, storageAccountId, eventHubAuthorizationRuleId: hubRule, eventHubName } = setting.properties
  const sinks = [workspaceId, storageAccountId, hubRule && `${hubRule}/${eventHubName}`].filter(Boolean)
  const sent = [...enabled(setting, 'logs'), ...enabled(setting, 'metrics')]
  const scope = setting.id.slice(0, -setting.name.length)
  return sinks.flatMap((sink) => sent.map((category) => `${scope} ${category} ${sink}`))
}

function listCategories(cloud: Cloud, _request: ArmRequest, scope: ResourceId | undefined): Answer {
  if (!scope) throw notImplemented(`GET ${CATEGORY}`)
  if (cloud.knows(scope.id)) requireResource(cloud, scope)
  const known = categoriesOf(cloud, scope)
  if (!known) cloud.assume(`${scope.type} has no diagnostic logs`)
  const { logs, metrics = ['AllMetrics'] } = known ?? { logs: [] }
  const entry = (name: string, properties: object): object => ({
    id: `${scope.id}/providers/${CATEGORY}/${name}`,
    type: CATEGORY,
    name,
    properties,
  })
  return ok({
    value: [
      ...logs.map((name) => entry(name, { categoryType: 'Logs', categoryGroups: ['allLogs'] })),
      ...metrics.map((name) => entry(name, { categoryType: 'Metrics' })),
    ],
  })
}

export const diagnosticSettings: Service = {
  rules: [rules],
  ...scopedList(CATEGORY, listCategories),
  types: [defineType({ type: SETTING, conventions: { assumesScope: true } })],
}
