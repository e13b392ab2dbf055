import type { Engine } from '../engine/engine.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import { errorOf, isLookUp, isRefusal, pathOf } from './refusals.ts'

/** The provider retries some refusals for half an hour. After this long, nothing is left that could lift one. */
const retryPatienceSeconds = 120
/** Three times the longest fixed wait in the provider. */
const waitPatienceSeconds = 900
/** The emulator holds the poll of an unfinished operation for up to a second, and answers all else at once. */
const heldPollMs = 800
/** More than a provider tries before it settles into trying until its deadline. */
const triesInVain = 20
/** Time for Terraform to start whatever else it can. */
const quietMs = 2000
export const fixedWait = "in one of the provider's own waits"

export interface Wait {
  reason: string
  /** True when waiting longer cannot help. */
  hopeless: boolean
}

function isChange(request: LoggedRequest): boolean {
  return !isLookUp(request) && !isRefusal(request)
}

/** The newest refusal by a rule that the provider has met more than once, and has not got past since. */
export function retriedRefusal(requests: readonly LoggedRequest[]): LoggedRequest | undefined {
  const refusals = new Map<string, LoggedRequest[]>()
  for (const request of requests.filter(({ method }) => method !== 'GET')) {
    const call = `${request.method} ${request.url}`
    if (isRefusal(request) && request.rule) refusals.set(call, [...(refusals.get(call) ?? []).slice(-1), request])
    else refusals.delete(call)
  }
  return [...refusals.values()].findLast(({ length }) => length > 1)?.at(-1)
}

/** Before it deletes a resource group, the provider lists what is in it, for ten minutes or until nothing is. */
export function isGroupListing(request: LoggedRequest): boolean {
  return request.status === 200 && /\/resourceGroups\/[^/]+\/resources$/i.test(pathOf(request))
}

/** The last of each call that has got the same unwelcome answer many times, with nothing changed in between. */
export function callsInVain(requests: readonly LoggedRequest[]): LoggedRequest[] {
  const tries = new Map<string, LoggedRequest[]>()
  for (const request of requests.slice(requests.findLastIndex(isChange) + 1)) {
    const isUnwelcome = isGroupListing(request) || (request.method !== 'GET' && request.rule !== undefined)
    // A scenario may stop after so many times.
    if (!isUnwelcome || request.scenarios.length > 0) continue
    const call = `${request.method} ${request.url}`
    tries.set(call, [...(tries.get(call) ?? []).slice(-triesInVain), request])
  }
  return [...tries.values()].flatMap((same) => (same.length > triesInVain ? same.slice(-1) : []))
}

/** Whether each of the resources in progress only repeats such a call, so that nothing is left to change the answer. */
export function isDeadlocked(engine: Engine, requests: readonly LoggedRequest[], inProgress: number): boolean {
  const lastChange = requests.findLast(isChange) ?? requests[0]
  const isQuiet = lastChange !== undefined && engine.clock.now() - Date.parse(lastChange.time) >= quietMs
  const isTimeless = engine.scenarios.aboutTime().length === 0 && engine.cloud.core.operations.unfinished().length === 0
  return isQuiet && isTimeless && inProgress > 0 && callsInVain(requests).length >= inProgress
}

/** Why a resource has been in progress for `seconds`, given the requests of this command. The emulator is never slow by itself. */
export function explainWait(engine: Engine, requests: readonly LoggedRequest[], seconds: number): Wait {
  const retried = retriedRefusal(requests)
  if (retried) {
    const lastWrite = requests.findLast(isChange)
    const idleSeconds = lastWrite ? (engine.clock.now() - Date.parse(lastWrite.time)) / 1000 : seconds
    const reason = `while the provider retries after ${errorOf(retried).code}`
    return { reason, hopeless: Math.min(seconds, idleSeconds) >= retryPatienceSeconds }
  }
  const recent = requests.filter(({ time }) => engine.clock.now() - Date.parse(time) < 5000)
  const isHeldBack = [...recent, ...requests.slice(-1)].some(
    (request) => request.durationMs > heldPollMs || (request.scenarios.length > 0 && isRefusal(request)),
  )
  const slowing = requests
    .flatMap(({ scenarios }) => scenarios)
    .findLast((name) => !engine.scenarios.status(name).enabledByDefault)
  if (isHeldBack && slowing) return { reason: `under the scenario ${slowing}`, hopeless: false }
  return { reason: fixedWait, hopeless: seconds >= waitPatienceSeconds }
}
