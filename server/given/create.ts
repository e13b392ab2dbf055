import type { Cloud } from '../arm/cloud.ts'
import { EngineCloud } from '../arm/engine-cloud.ts'
import { ArmError, wholeMessage } from '../arm/errors.ts'
import { idOf } from '../arm/ids.ts'
import { Rules, rulesOf } from '../arm/rules/rules.ts'
import type { JsonObject } from '../common/json.ts'
import { UserError } from '../common/user-error.ts'
import type { Engine } from '../engine/engine.ts'
import { importSnapshot, putGiven } from '../snapshots/transfer.ts'
import type { State } from '../terraform/state.ts'
import { PrivateStates } from '../wrapper/states.ts'
import { type Given, type GivenResource, givenIds, readGiven, subscriptionOf } from './read.ts'

/** The Azure CLI prints null for what is not set, and adds `resourceGroup` beside every ID. */
function asAzureHasIt(resource: GivenResource): JsonObject {
  const isAdded = (key: string): boolean => key === 'resourceGroup' || key === 'etag'
  return JSON.parse(JSON.stringify(resource), (key, value) => (value === null || isAdded(key) ? undefined : value))
}

/** Creates a resource with its group. Gives the refusal, if there is one. */
function tryToCreate(cloud: Cloud, resource: GivenResource): ArmError | undefined {
  const { group, key } = idOf(resource.id)
  const { location } = resource
  try {
    if (group && group.key !== key && !cloud.get(group.key)) {
      cloud.put(group.id, { location: typeof location === 'string' && location !== 'global' ? location : 'westeurope' })
    }
    putGiven(cloud, resource.id, asAzureHasIt(resource))
    return undefined
  } catch (error) {
    if (error instanceof ArmError) return error
    throw error
  }
}

/** What needs another resource gets its turn again after that one. */
function createInTurns(cloud: Cloud, resources: readonly GivenResource[]): void {
  const refused = resources.flatMap((resource) => {
    const error = tryToCreate(cloud, resource)
    return error ? [{ resource, error }] : []
  })
  const [first] = refused
  if (!first) return
  if (refused.length === resources.length) {
    throw new UserError(`--given: ${first.resource.id} cannot be created. ${wholeMessage(first.error)}`)
  }
  createInTurns(
    cloud,
    refused.map(({ resource }) => resource),
  )
}

/** Creates the given resources that are not there yet. They exist in Azure, so no rule refuses them. */
export async function createGiven(engine: Engine, given: readonly Given[]): Promise<void> {
  for (const entry of given) {
    const isThere = givenIds(entry).every((id) => engine.cloud.get(id))
    if (entry.snapshot && !isThere) await importSnapshot(engine, entry.snapshot, { add: true })
  }
  const allOff = new Rules(
    rulesOf(engine.cloud.core.services),
    engine.rules.list().map(({ name }) => name),
  )
  const cloud = new EngineCloud({ ...engine.cloud.core, rules: allOff })
  const holdersFirst = given
    .flatMap(({ resources = [] }) => resources)
    .filter(({ id }) => !cloud.get(id))
    .sort((a, b) => a.id.split('/').length - b.id.split('/').length)
  engine.cloud.transaction(() => createInTurns(cloud, holdersFirst))
}

/** Lets `terraform_remote_state` read the given outputs. Those given under one name are merged. */
export function publishOutputs(states: PrivateStates, given: readonly Given[]): void {
  const merged = new Map<string, State['outputs']>()
  for (const { name, outputs } of given) if (outputs) merged.set(name, { ...merged.get(name), ...outputs })
  for (const [name, outputs] of merged) states.giveOutputs(name, outputs)
}

/** For `run` and `serve`, which take files alone. Without an engine of their own, only outputs can be given. */
export async function giveFiles(
  flags: readonly string[],
  stateDir: () => string,
  engine?: Engine,
): Promise<string | undefined> {
  const given = flags.map(readGiven)
  for (const { path, isFolder, outputs } of given) {
    if (isFolder)
      throw new UserError(`--given ${path}: only "check" takes a folder. Apply it first, with the same --state.`)
    if (!engine && !outputs)
      throw new UserError(
        `--given ${path} cannot change the server that FAUXZURE_URL names. Give it to "fauxzure serve".`,
      )
  }
  if (engine) await createGiven(engine, given)
  engine?.markStartUp()
  if (given.some(({ outputs }) => outputs)) publishOutputs(new PrivateStates(stateDir()), given)
  return subscriptionOf(given)
}
