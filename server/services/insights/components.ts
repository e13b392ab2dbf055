import type { Call, Removal, ResourceId, Service, Write } from '../../arm/door.ts'
import { defineType, tenantOf } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { type JsonObject, mergePatch } from '../../common/json.ts'

const ANOMALY_RULE = 'microsoft.alertsmanagement/smartDetectorAlertRules'
const DEFAULT_BILLING = {
  CurrentBillingFeatures: ['Basic'],
  DataVolumeCap: {
    Cap: 100,
    MaxHistoryCap: 1000,
    ResetTime: 0,
    WarningThreshold: 90,
    StopSendNotificationWhenHitCap: false,
  },
}

function anomalyRuleOf({ group, name }: ResourceId): string {
  return `${group?.id}/providers/${ANOMALY_RULE}/Failure Anomalies - ${name}`
}

function shape({ cloud, resource: { name, location, properties }, previous }: Write): void {
  const {
    AppId = cloud.random.guid(),
    InstrumentationKey = cloud.random.guid(),
    CreationDate = cloud.clock.isoNow(),
  } = previous?.properties ?? {}
  Object.assign(properties, {
    ApplicationId: name,
    Name: name,
    AppId,
    InstrumentationKey,
    CreationDate,
    TenantId: tenantOf(cloud.request),
    ConnectionString: `InstrumentationKey=${InstrumentationKey};IngestionEndpoint=https://${location}-0.in.applicationinsights.azure.com/;LiveEndpoint=https://${location}.livediagnostics.monitor.azure.com/;ApplicationId=${AppId}`,
    IngestionMode: properties.WorkspaceResourceId ? 'LogAnalytics' : 'ApplicationInsights',
  })
}

function readBilling({ cloud, id }: Call): Answer {
  return ok(mergePatch(DEFAULT_BILLING, cloud.hidden<{ billing: JsonObject }>(id.key).billing ?? {}))
}

export const components: Service = {
  types: [
    defineType({
      type: 'microsoft.insights/components',
      conventions: { needsLocation: true, hasProvisioningState: true },
      defaults: {
        tags: {},
        properties: {
          Application_Type: 'web',
          RetentionInDays: 90,
          publicNetworkAccessForIngestion: 'Enabled',
          publicNetworkAccessForQuery: 'Enabled',
          Ver: 'v2',
        },
      },
      shape,
      // The provider can wait for this rule to turn it off. With no location, it does not count as content of its group.
      effects({ cloud, id, previous }: Write): void {
        if (previous) return
        const settings = { state: 'Enabled', severity: 'Sev3', frequency: 'PT1M', actionGroups: { groupIds: [] } }
        cloud.put(anomalyRuleOf(id), {
          properties: { ...settings, detector: { id: 'FailureAnomaliesDetector' }, scope: [id.id] },
        })
      },
      afterRemove: ({ cloud, id }: Removal): void => cloud.remove(anomalyRuleOf(id)),
      endpoints: {
        'GET currentbillingfeatures': readBilling,
        'PUT currentbillingfeatures'(call: Call): Answer {
          call.cloud.update(call.id.key, (_, hidden) => Object.assign(hidden, { billing: call.request.json() }))
          return readBilling(call)
        },
      },
    }),
    defineType({ type: ANOMALY_RULE, regions: ['global'] }),
  ],
}
