import { existsSync } from 'node:fs'
import { parseId } from '../arm/ids.ts'
import { isObject, type Json, type JsonObject } from '../common/json.ts'
import { UserError } from '../common/user-error.ts'
import { fixtureNames, readSnapshot } from '../snapshots/files.ts'
import { checkSnapshot, SNAPSHOT_FORMAT, type Snapshot } from '../snapshots/format.ts'
import { idsIn, subscriptionsOf } from '../snapshots/scope.ts'
import { checkSnapshotText } from '../snapshots/text.ts'
import { isFolder, readJson } from '../system/files.ts'
import type { State } from '../terraform/state.ts'
import { anyRemoteState } from '../wrapper/states.ts'

export type GivenResource = JsonObject & { id: string }

/** One value of `--given`, read. `name` is the `terraform_remote_state` that it answers, from `NAME=PATH`. */
export interface Given {
  path: string
  name: string
  isFolder?: boolean
  resources?: GivenResource[]
  snapshot?: Snapshot
  outputs?: State['outputs']
}

function isResource(value: Json | undefined): value is GivenResource {
  return isObject(value) && typeof value.id === 'string' && parseId(value.id) !== undefined
}

function isOutputs(value: Json | undefined): boolean {
  return (
    isObject(value) && Object.values(value).every((output) => isObject(output) && 'value' in output && 'type' in output)
  )
}

export function readGiven(flag: string): Given {
  const [, name = anyRemoteState, path = flag] = (existsSync(flag) ? undefined : flag.match(/^([\w-]+)=(.+)$/s)) ?? []
  if (isFolder(path)) return { path, name, isFolder: true }
  const content = fixtureNames().includes(path) ? (readSnapshot(path) as Json) : readJson<Json>(path, checkSnapshotText)
  if (content === undefined) throw new UserError(`--given ${path}: there is no such file, or it is empty.`)
  const items = [isObject(content) && Array.isArray(content.value) ? content.value : content].flat()
  if (items.every(isResource)) {
    // Commands such as `az network vnet show` move the properties to the top, where they cannot be told from the rest.
    const flattened = items.find((item) => !('properties' in item) && 'provisioningState' in item)
    if (!flattened) return { path, name, resources: items }
    throw new UserError(`--given ${path}: this is not Azure's own form. Use "az resource show --ids ${flattened.id}".`)
  }
  if (isOutputs(content)) return { path, name, outputs: content as State['outputs'] }
  if (isObject(content) && content.format === SNAPSHOT_FORMAT) return { path, name, snapshot: checkSnapshot(content) }
  throw new UserError(
    `--given ${path}: expected the JSON of "az resource show", "terraform output -json" or a snapshot.`,
  )
}

export function givenIds({ resources = [], snapshot }: Given): string[] {
  return [...resources.map(({ id }) => id), ...(snapshot ? idsIn(snapshot) : [])]
}

/** Where the given resources are, if all are in one subscription. A data source finds them only there. */
export function subscriptionOf(given: readonly Given[]): string | undefined {
  const ids = subscriptionsOf(given.flatMap(givenIds))
  return process.env.FAUXZURE_SUBSCRIPTION_ID || (ids.size === 1 ? [...ids][0] : undefined)
}
