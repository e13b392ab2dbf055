// What Network's POST actions share. No packet flows here, so tables of live state are empty.
import type { Call, Handler } from '../../arm/door.ts'
import { stableGuid } from '../../common/digest.ts'
import { type Answer, ok } from '../../common/http.ts'
import { fieldOf, type JsonObject } from '../../common/json.ts'

export function textIn(body: JsonObject, field: string): string | undefined {
  const value = fieldOf(body, field)
  return typeof value === 'string' ? value : undefined
}

export function textsIn(body: JsonObject, field: string): string[] {
  return [fieldOf(body, field)].flat().filter((value) => typeof value === 'string')
}

export function acceptWithoutResult(call: Call<unknown>): Answer {
  return call.accepted()
}

export function acceptWithEmptyList(call: Call<unknown>): Answer {
  return call.accepted({ value: [] })
}

/** For an action whose result is the resource itself, as a reset's is. */
export function acceptWithResource(call: Call<unknown>): Answer {
  return call.accepted(call.cloud.view(call.id.key))
}

/** An action that only changes a state which the resource shows, as a start or a stop does. */
export function setsState(field: string, state: string): Handler<Call<unknown>> {
  return ({ cloud, id, accepted }: Call<unknown>): Answer => {
    cloud.update(id.key, ({ properties }) => {
      properties[field] = state
    })
    return accepted()
  }
}

/** Azure answers some actions with a bare JSON string. */
export function okWithString(text: string): Answer {
  return ok(JSON.stringify(text), { 'content-type': 'application/json; charset=utf-8' })
}

/** Where Azure would offer a VPN client's package. There is none, so the host is one that never resolves. */
export function profileUrl({ id }: Call<unknown>): string {
  return `https://vpnprofile.invalid/${stableGuid(id.key)}/vpnclientconfiguration.zip`
}
