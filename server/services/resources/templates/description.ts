import { STATUS_CODES } from 'node:http'
import { compactRegion, errorBody, type ResourceId } from '../../../arm/door.ts'
import { digest } from '../../../common/digest.ts'
import type { JsonObject } from '../../../common/json.ts'
import { MultiMap } from '../../../common/multi-map.ts'
import { section } from './parameters.ts'
import type { StepOutcome } from './run.ts'
import type { Step } from './steps.ts'
import type { ValidDeployment } from './validation.ts'

function target({ id, type, name }: Step): JsonObject {
  return { id, resourceType: type, resourceName: name }
}

/** Terraform reads this to find the api-versions with which to delete what was deployed. */
function providersOf(steps: Step[]): JsonObject[] {
  const byType = new MultiMap<string | null>()
  for (const { type, location } of steps) {
    byType.add(type, location ? compactRegion(location) : null)
  }
  const types = [...new Set(steps.map(({ type }) => type))]
  const namespaces = new Set(types.map((type) => type.replace(/\/.*/, '')))
  return [...namespaces].map((namespace) => {
    const own = types.filter((type) => type.startsWith(`${namespace}/`))
    const resourceTypes = own.map((type) => ({
      resourceType: type.slice(namespace.length + 1),
      locations: [...byType.get(type)],
    }))
    return { namespace, resourceTypes }
  })
}

/** The body of a deployment, as both validation and the deployment itself show it. */
export function describeDeployment(
  deployment: ValidDeployment,
  provisioningState: string,
  correlationId: string,
): JsonObject & { properties: JsonObject } {
  const { source, scope, mode, parameters } = deployment
  const steps = deployment.steps.deployed
  const { templateLink, parametersLink, debugSetting } = section(source.request, 'properties')
  return {
    location: source.request.location ?? undefined,
    tags: source.request.tags ?? undefined,
    properties: {
      templateLink,
      parametersLink,
      debugSetting,
      templateHash: digest(JSON.stringify(source.template)).readBigUInt64BE().toString(),
      parameters: Object.keys(parameters).length > 0 ? parameters : undefined,
      mode,
      provisioningState,
      timestamp: scope.context.cloud.clock.isoNow(),
      duration: 'PT0S',
      correlationId,
      providers: providersOf(steps),
      dependencies: steps
        .filter(({ dependsOn }) => dependsOn.length > 0)
        .map((step) => ({ dependsOn: step.dependsOn.map(target), ...target(step) })),
    },
  }
}

/** One entry of a deployment's `operations`. */
export function describeOutcome(deployment: ResourceId, { step, error }: StepOutcome, timestamp: string): JsonObject {
  const operationId = digest(deployment.key, step.id).toString('hex', 0, 8).toUpperCase()
  return {
    id: `${deployment.id}/operations/${operationId}`,
    operationId,
    properties: {
      provisioningOperation: 'Create',
      provisioningState: error ? 'Failed' : 'Succeeded',
      timestamp,
      statusCode: error ? (STATUS_CODES[error.status] ?? '').replaceAll(' ', '') : 'OK',
      statusMessage: error && { error: errorBody(error) },
      targetResource: target(step),
    },
  }
}
