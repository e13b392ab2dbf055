import { ArmError, type Call, type Cloud } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import type { JsonObject } from '../../common/json.ts'
import { newAccessKey } from '../shared/access-keys.ts'

type AccountKey = { keyName: string; value: string; permissions: 'FULL'; creationTime: string }

function newKey(cloud: Cloud, keyName: string): AccountKey {
  return { creationTime: cloud.clock.isoNow(), keyName, value: newAccessKey(cloud, 64), permissions: 'FULL' }
}

export function newKeys(cloud: Cloud): AccountKey[] {
  return [newKey(cloud, 'key1'), newKey(cloud, 'key2')]
}

function listKeys({ cloud, id }: Call<unknown>): Answer {
  return ok({ keys: cloud.hidden(id.key).keys })
}

function regenerateKey(call: Call<unknown>): Answer {
  const { keyName } = call.request.json()
  if (keyName !== 'key1' && keyName !== 'key2') {
    throw new ArmError(400, 'InvalidValuesForRequestParameters', 'Values for request parameters are invalid: keyName.')
  }
  call.cloud.update<JsonObject, { keys: AccountKey[] }>(call.id.key, (_, hidden) => {
    hidden.keys = hidden.keys?.map((key) => (key.keyName === keyName ? newKey(call.cloud, keyName) : key))
  })
  return listKeys(call)
}

export const keyActions = { 'POST listKeys': listKeys, 'POST regenerateKey': regenerateKey }
