import { type Call, defineType, type Service, type Write } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { keepKeyPair } from '../shared/access-keys.ts'

export const redis: Service = {
  types: [
    defineType({
      type: 'Microsoft.Cache/Redis',
      conventions: { needsLocation: true },
      defaults: { properties: { port: 6379, sslPort: 6380, redisVersion: '6.0', redisConfiguration: {} } },
      secrets: ['properties.redisConfiguration'],
      shape(write: Write): void {
        write.resource.properties.hostName = `${write.id.name}.redis.cache.windows.net`
        keepKeyPair(32)(write)
      },
      endpoints: { 'POST listKeys': ({ cloud, id }: Call): Answer => ok(cloud.hidden(id.key)) },
    }),
  ],
}
