import { defineType, type Service, type Write } from '../../arm/door.ts'

export const postgresql: Service = {
  types: [
    defineType({
      type: 'Microsoft.DBforPostgreSQL/flexibleServers',
      // Recent SDKs take no other status for a write, here or on the server's children.
      conventions: {
        statuses: { create: 202, update: 202, patch: 202, remove: 202 },
        polling: { create: 'both', update: 'both', patch: 'both', remove: 'both' },
      },
      shape({ id, resource: { properties } }: Write): void {
        delete properties.administratorLoginPassword
        properties.state = 'Ready'
        properties.fullyQualifiedDomainName = `${id.name}.postgres.database.azure.com`
      },
    }),
  ],
}
