// The keys of a service's own management API and Git repository.
import { type Call, type Handler, idOf, requireResource, type Service, type Write } from '../../../arm/door.ts'
import { type Answer, answer, ok } from '../../../common/http.ts'
import { cloneJson, type JsonObject } from '../../../common/json.ts'
import { keepKeyPair, newAccessKey } from '../../shared/access-keys.ts'
import { SECRETS_WITHHELD_FROM } from '../conventions.ts'
import { defineEntity } from '../entity.ts'
import { parentOf } from '../scope.ts'

export function regenerateKey({ cloud, id }: Call<unknown>, key: string): Answer {
  cloud.update(id.key, (_resource, hidden) => Object.assign(hidden, { [key]: newAccessKey(cloud, 64) }))
  return answer(204)
}

function accessWithKeys({ cloud, id, resource }: Call): JsonObject {
  return { ...resource.properties, ...cloud.hidden(id.key) }
}

/** Before api-version 2020-06-01, Git access lay below the management API's. */
function onGitAccess(handler: Handler<Call>): Handler<Call> {
  return (call: Call): Answer | Promise<Answer> => {
    const id = idOf(`${parentOf(call.id).id}/tenant/gitAccess`)
    return handler({ ...call, id, resource: requireResource(call.cloud, id) })
  }
}

export const tenantAccess: Service = {
  types: defineEntity({
    path: 'tenant',
    shape(write: Write): void {
      const isGit = write.id.name.toLowerCase() === 'gitaccess'
      const { hidden, resource, sent, id } = write
      const { primaryKey, secondaryKey, enabled = false } = resource.properties
      Object.assign(hidden, cloneJson({ primaryKey, secondaryKey }))
      keepKeyPair(64)(write)
      // Before api-version 2020-06-01 the body had no `properties`.
      resource.properties = {
        id: id.name,
        principalId: isGit ? 'git' : 'integration',
        enabled: sent.enabled ?? enabled,
      }
      delete resource.enabled
    },
    endpoints: {
      GET(call: Call): Answer {
        const { apiVersion } = call.request
        if (apiVersion.isFrom('2020-06-01')) return call.standard()
        return ok(apiVersion.isBefore(SECRETS_WITHHELD_FROM) ? accessWithKeys(call) : call.resource.properties)
      },
      'POST listSecrets': (call: Call): Answer => ok(accessWithKeys(call)),
      'POST regeneratePrimaryKey': (call: Call): Answer => regenerateKey(call, 'primaryKey'),
      'POST regenerateSecondaryKey': (call: Call): Answer => regenerateKey(call, 'secondaryKey'),
      'GET git': onGitAccess((call) => ok({ ...accessWithKeys(call), id: 'git' })),
      'POST git/regeneratePrimaryKey': onGitAccess((call) => regenerateKey(call, 'primaryKey')),
      'POST git/regenerateSecondaryKey': onGitAccess((call) => regenerateKey(call, 'secondaryKey')),
    },
  }),
}
