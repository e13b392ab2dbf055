import { defineType, type Service, type Write } from '../../arm/door.ts'

/** What every database has from the start. */
const DATABASE_SETTINGS = {
  'transparentDataEncryption/current': { state: 'Enabled' },
  'geoBackupPolicies/Default': { state: 'Enabled' },
  'securityAlertPolicies/Default': { state: 'Disabled' },
  'backupShortTermRetentionPolicies/default': { retentionDays: 7, diffBackupIntervalInHours: 12 },
  'backupLongTermRetentionPolicies/default': {
    weeklyRetention: 'PT0S',
    monthlyRetention: 'PT0S',
    yearlyRetention: 'PT0S',
  },
}

export const sql: Service = {
  types: [
    defineType({
      type: 'Microsoft.Sql/servers',
      conventions: { needsLocation: true },
      shape({ id, resource: { properties } }: Write): void {
        delete properties.administratorLoginPassword
        properties.state = 'Ready'
        properties.fullyQualifiedDomainName = `${id.name}.database.windows.net`
      },
    }),
    defineType({
      type: 'Microsoft.Sql/servers/databases',
      defaults: { sku: { name: 'GP_Gen5_2' }, properties: { collation: 'SQL_Latin1_General_CP1_CI_AS' } },
      shape({ resource: { sku, properties } }: Write): void {
        properties.status = 'Online'
        properties.currentServiceObjectiveName = sku?.name
      },
      effects({ cloud, id, previous }: Write): void {
        if (previous) return
        for (const [path, properties] of Object.entries(DATABASE_SETTINGS))
          cloud.put(`${id.id}/${path}`, { properties })
      },
    }),
  ],
}
