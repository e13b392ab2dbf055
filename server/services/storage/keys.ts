import { ArmError, type Call, type Cloud, extendType, type Service, type Write } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import type { JsonObject } from '../../common/json.ts'
import { newAccessKey } from '../shared/access-keys.ts'
import { ACCOUNT } from './accounts.ts'

type AccountKey = { keyName: string; value: string; permissions: 'FULL'; creationTime: string }

function newKey(cloud: Cloud, keyName: string): AccountKey {
  return { creationTime: cloud.clock.isoNow(), keyName, value: newAccessKey(cloud, 64), permissions: 'FULL' }
}

function listKeys({ cloud, id }: Call): Answer {
  return ok({ keys: cloud.hidden(id.key).keys })
}

function regenerateKey(call: Call): Answer {
  const { keyName } = call.request.json()
  if (keyName !== 'key1' && keyName !== 'key2') {
    throw new ArmError(400, 'InvalidValuesForRequestParameters', 'Values for request parameters are invalid: keyName.')
  }
  call.cloud.update<JsonObject, { keys: AccountKey[] }>(call.id.key, (_, hidden) => {
    hidden.keys = hidden.keys?.map((key) => (key.keyName === keyName ? newKey(call.cloud, keyName) : key))
  })
  return listKeys(call)
}

export const storageKeys: Service = {
  types: [
    extendType({
      type: ACCOUNT,
      shape({ cloud, hidden }: Write): void {
        hidden.keys ??= ['key1', 'key2'].map((name) => newKey(cloud, name))
      },
      endpoints: { 'POST listKeys': listKeys, 'POST regenerateKey': regenerateKey },
    }),
  ],
}
