// Self-hosted gateways, and the standalone gateways that serve workspaces.
import { displayRegion } from '../../arm/regions.ts'
import { type Call, defineType, type Resource, type Service, type Write } from '../../arm/service.ts'
import { digest } from '../../common/digest.ts'
import { type Answer, ok } from '../../common/http.ts'
import { ensureKeys, regenerateKey } from './access/tenant-access.ts'
import { accessToken } from './access/users.ts'
import { defineEntity } from './entity.ts'
import { defineLink } from './links.ts'
import { parentOf, serviceIdOf } from './scope.ts'
import { refuseUnlessExists } from './validation.ts'

const STANDALONE = 'Microsoft.ApiManagement/gateways'

function listKeys({ cloud, id }: Call): Answer {
  const { primaryKey, secondaryKey } = cloud.hidden(id.key)
  return ok({ primary: primaryKey, secondary: secondaryKey })
}

const selfHosted = [
  ...defineEntity({
    path: 'gateways',
    maxLengths: { description: 1000 },
    shape: ensureKeys,
    endpoints: {
      'POST listKeys': listKeys,
      'POST regenerateKey': (call: Call): Answer =>
        regenerateKey(call, call.request.json().keyType === 'secondary' ? 'secondaryKey' : 'primaryKey'),
      'POST generateToken': (call: Call): Answer => ok({ value: accessToken(call) }),
    },
  }),
  ...defineLink('gateways/apis', 200),
  ...defineEntity({ path: 'gateways/hostnameConfigurations', refers: { certificateId: 'certificates' } }),
  ...defineEntity({
    path: 'gateways/certificateAuthorities',
    check({ cloud, id }: Write): void {
      refuseUnlessExists(cloud, 'certificateId', `${serviceIdOf(id.id)}/certificates/${id.name}`)
    },
  }),
]

const standalone = [
  defineType({
    type: STANDALONE,
    defaults: { sku: { capacity: 1 }, properties: { virtualNetworkType: 'None', targetProvisioningState: '' } },
    shape({ cloud, resource: { properties } }: Write): void {
      properties.createdAtUtc ??= cloud.clock.isoNow()
    },
    present(view: Resource): void {
      view.location = displayRegion(view.location ?? '')
    },
  }),
  defineType({
    type: `${STANDALONE}/configConnections`,
    shape({ cloud, id, resource: { properties } }: Write): void {
      const gateway = cloud.get(parentOf(id).key)
      const label = `${gateway?.name}-${digest(id.key).toString('hex', 0, 8)}`.toLowerCase()
      properties.defaultHostname = `${label}.gateway.${gateway?.location}-01.azure-api.net`
      const workspaceId = String(properties.sourceId)
      if (cloud.knows(workspaceId)) refuseUnlessExists(cloud, 'sourceId', workspaceId)
    },
  }),
]

export const gateways: Service = {
  types: [...selfHosted, ...standalone],
}
