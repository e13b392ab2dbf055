import { ArmError, type Cloud } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { cloneJson, fieldOf, isObject, type Json, type JsonObject } from '../../../common/json.ts'

const MAX_ATTEMPTS = 10

export function urlOf(id: string, apiVersion: string, action = ''): string {
  const path = id.toWellFormed().split('/').map(encodeURIComponent).join('/')
  return `${path}${action}?api-version=${encodeURIComponent(apiVersion)}`
}

/** Reads an error in any service's envelope. */
function errorOf(status: number, body: unknown): ArmError {
  const outer = isObject(body) ? body : {}
  const error = isObject(outer.error) ? outer.error : outer
  const details = Array.isArray(error.details) ? error.details.filter(isObject) : undefined
  return new ArmError(status, String(fieldOf(error, 'code') ?? status), String(fieldOf(error, 'message') ?? ''), {
    details,
  })
}

async function send(cloud: Cloud, method: string, url: string, body?: object): Promise<Answer> {
  const headers = { authorization: cloud.request?.header('authorization') }
  for (let attempt = 1; ; attempt++) {
    const answer = await cloud.send(method, url.replace(/^https:\/\/[^/]+/, ''), body, headers)
    if (answer.status < 400) return answer
    if (answer.status !== 429 || attempt === MAX_ATTEMPTS) throw errorOf(answer.status, answer.body)
    await cloud.clock.sleep(Number(answer.headers['retry-after'] ?? 1) * 1000)
  }
}

/** Sends a request in the name of the deployment's caller. It waits out throttling and the operation, and throws any error. */
export async function sendAndWait(cloud: Cloud, method: string, url: string, body?: object): Promise<Json> {
  const first = await send(cloud, method, url, body)
  const pollUrl = first.headers['azure-asyncoperation'] ?? first.headers.location
  while (pollUrl) {
    const poll = await send(cloud, 'GET', pollUrl)
    const { status } = (poll.body ?? {}) as JsonObject
    if (status === 'Failed' || status === 'Canceled') throw errorOf(400, poll.body)
    if (poll.status !== 202 && status !== 'InProgress') break
  }
  return cloneJson(first.body ?? null) as Json
}
