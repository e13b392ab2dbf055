import type { Call, Service, Write } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { keepKeyPair } from '../shared/access-keys.ts'
import { regenerateKey } from './access/tenant-access.ts'
import { accessToken } from './access/users.ts'
import { defineEntity } from './entity.ts'
import { defineLink } from './links.ts'
import { serviceIdOf } from './scope.ts'
import { refuseUnlessExists } from './validation.ts'

function listKeys({ cloud, id }: Call): Answer {
  const { primaryKey, secondaryKey } = cloud.hidden(id.key)
  return ok({ primary: primaryKey, secondary: secondaryKey })
}

export const selfHostedGateways: Service = {
  types: [
    ...defineEntity({
      path: 'gateways',
      constraints: [{ field: 'properties.description', maxLength: 1000 }],
      shape: keepKeyPair(64),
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
  ],
}
