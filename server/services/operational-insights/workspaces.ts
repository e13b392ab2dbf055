import { type Call, defineType, type Service, type Write } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { type KeyPair, keepKeyPair } from '../shared/access-keys.ts'

export const workspaces: Service = {
  types: [
    defineType({
      type: 'Microsoft.OperationalInsights/workspaces',
      defaults: {
        properties: {
          sku: { name: 'PerGB2018' },
          retentionInDays: 30,
          features: { enableLogAccessUsingOnlyResourcePermissions: true },
          workspaceCapping: { dailyQuotaGb: -1 },
          publicNetworkAccessForIngestion: 'Enabled',
          publicNetworkAccessForQuery: 'Enabled',
        },
      },
      shape(write: Write): void {
        write.resource.properties.customerId ??= write.cloud.random.guid()
        keepKeyPair(64)(write)
      },
      endpoints: {
        'POST sharedKeys'({ cloud, id }: Call): Answer {
          const { primaryKey, secondaryKey } = cloud.hidden<KeyPair>(id.key)
          return ok({ primarySharedKey: primaryKey, secondarySharedKey: secondaryKey })
        },
      },
    }),
  ],
  routes: {
    // A deleted workspace is gone at once here.
    'GET /subscriptions/{subscription}/providers/Microsoft.OperationalInsights/deletedWorkspaces': (): Answer =>
      ok({ value: [] }),
  },
}
