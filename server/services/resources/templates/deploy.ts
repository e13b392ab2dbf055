import type { Cloud, OperationPlan, ResourceId } from '../../../arm/door.ts'
import { ArmError, emulatorFailure, errorBody, idOf, requireAncestors, same } from '../../../arm/door.ts'
import type { JsonObject } from '../../../common/json.ts'
import { Budget } from './budget.ts'
import { describeDeployment, describeOutcome } from './description.ts'
import { invalidTemplate } from './errors.ts'
import { DeploymentRun } from './run.ts'
import { loadSource } from './sources.ts'
import { DEPLOYMENT } from './steps.ts'
import { type DeploymentSource, type ValidDeployment, validateDeployment } from './validation.ts'

const MAX_NESTING = 20

/** Kept beside a deployment: enough to export its template, and to go on after a restart. */
export interface DeploymentSecrets {
  source: DeploymentSource
  isNested: boolean
  operations: JsonObject[]
}

export interface StartedDeployment {
  readonly plan: OperationPlan
  readonly operationId: string
  /** Gives the error, if it failed. */
  readonly ended: Promise<ArmError | undefined>
}

export async function prepareDeployment(
  cloud: Cloud,
  id: ResourceId,
  request: JsonObject,
  budget = new Budget(),
): Promise<ValidDeployment> {
  requireAncestors(cloud, id, 'write')
  return validateDeployment(cloud, id, await loadSource(cloud, request), budget)
}

async function deployNested(parent: ValidDeployment, id: string, body: JsonObject, depth: number): Promise<void> {
  const { cloud, budget } = parent.scope.context
  if (depth > MAX_NESTING) throw invalidTemplate(`Templates are nested more than ${MAX_NESTING} deep`)
  const error = await startDeployment(await prepareDeployment(cloud, idOf(id), body, budget), depth).ended
  if (error) throw error
}

async function carryOut(
  deployment: ValidDeployment,
  operationId: string,
  depth: number,
): Promise<ArmError | undefined> {
  const { cloud, id } = deployment.scope.context
  const { operations } = cloud
  const startedAt = cloud.clock.now()
  const isWanted = (): boolean => operations.get(operationId)?.isFinished === false
  const run = new DeploymentRun(deployment, {
    isWanted,
    deployNested: (nestedId: string, body: JsonObject): Promise<void> =>
      deployNested(deployment, nestedId, body, depth + 1),
  })
  const result = await run
    .run()
    .catch((error: unknown) =>
      error instanceof ArmError ? error : emulatorFailure('FauxzureInternalError', String(error)),
    )
  const error = result instanceof ArmError ? result : undefined
  if (!isWanted()) return error
  const ending =
    result instanceof ArmError
      ? { error: errorBody(result) }
      : { outputs: Object.keys(result).length > 0 ? result : undefined }
  cloud.transaction(() => {
    cloud.update<JsonObject, DeploymentSecrets>(id.id, ({ properties }, hidden) => {
      const timing = { timestamp: cloud.clock.isoNow(), duration: `PT${(cloud.clock.now() - startedAt) / 1000}S` }
      Object.assign(properties, timing, ending, {
        provisioningState: error ? 'Failed' : 'Succeeded',
        outputResources: error ? undefined : run.deployedIds().map((deployed) => ({ id: deployed })),
      })
      hidden.operations = run.outcomes.map((outcome) => describeOutcome(id, outcome, timing.timestamp))
    })
    operations.finish(operationId, error)
  })
  return error
}

/** Stores the deployment as running, and carries it out in the background. */
export function startDeployment(deployment: ValidDeployment, depth = 0): StartedDeployment {
  const { cloud, id } = deployment.scope.context
  const hidden = { source: deployment.source, isNested: depth > 0, operations: [] } satisfies DeploymentSecrets
  const { plan, operationId } = cloud.transaction(() => {
    const body = describeDeployment(deployment, 'Running', cloud.random.guid())
    const resource = cloud.put(id.id, body, hidden as unknown as JsonObject)
    const started: OperationPlan = {
      id,
      action: 'create',
      resource,
      status: 201,
      polling: 'asyncOperation',
      durationMs: Number.POSITIVE_INFINITY,
      sendsRetryAfter: true,
    }
    return { plan: started, operationId: cloud.operations.start(started) }
  })
  return { plan, operationId, ended: carryOut(deployment, operationId, depth).catch(stoppedBeforeEnd) }
}

/** The store closed or is full. The deployment is still stored as running, so the next start takes it up. */
function stoppedBeforeEnd(error: unknown): ArmError {
  return emulatorFailure('FauxzureStoreFailed', String(error))
}

/** After a restart. Steps are PUTs, so taking a deployment from its beginning is safe. */
export function resumeDeployments(cloud: Cloud): void {
  const { operations } = cloud
  for (const { id: operationId, resourceId, endsAt } of operations.unfinished()) {
    if (!resourceId || endsAt !== undefined || !same(idOf(resourceId).type, DEPLOYMENT)) continue
    const { source, isNested } = cloud.hidden<DeploymentSecrets>(resourceId)
    // A nested one is started again by its parent.
    if (!source || isNested) operations.finish(operationId)
    else void resume(cloud, idOf(resourceId), source, operationId).catch(stoppedBeforeEnd)
  }
}

async function resume(cloud: Cloud, id: ResourceId, source: DeploymentSource, operationId: string): Promise<void> {
  await carryOut(validateDeployment(cloud, id, source, new Budget()), operationId, 0)
}
