import { type Cloud, invalidContent, type ResourceId } from '../../../arm/door.ts'
import { fieldOf, type Json, type JsonObject } from '../../../common/json.ts'
import { asText } from './arguments.ts'
import { bodyOf } from './bodies.ts'
import type { Budget } from './budget.ts'
import { invalidTemplate, NeedsAnswer } from './errors.ts'
import { calledFunctions, parseTemplateString } from './expression.ts'
import { declarations, section, typedValue } from './parameters.ts'
import { Scope, type Target } from './scope.ts'
import { type Step, Steps } from './steps.ts'

/** A deployment's request, with everything that it links to fetched. */
export interface DeploymentSource {
  readonly request: JsonObject
  readonly template: JsonObject
  /** The parameters' values. */
  readonly given: JsonObject
}

export interface ValidDeployment {
  readonly source: DeploymentSource
  readonly scope: Scope
  readonly steps: Steps
  readonly mode: 'Incremental' | 'Complete'
  /** As a deployment shows them. */
  readonly parameters: JsonObject
}

/** Finds a wrong expression also in a branch that is never evaluated. A nested template is checked when it is deployed. */
function checkExpressions(scope: Scope, value: Json | undefined): void {
  if (typeof value === 'string') {
    for (const name of calledFunctions(parseTemplateString(value)))
      if (name.toLowerCase() !== 'lambda') scope.findFunction(name)
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      if (!/^(template|metadata|comments|allowedValues)$/i.test(key)) checkExpressions(scope, item)
    }
  }
}

function checkParameters(scope: Scope): JsonObject {
  const { template, given } = scope.context
  const declared = section(template, 'parameters')
  const strays = Object.keys(given).filter((name) => fieldOf(declared, name) === undefined)
  if (strays.length > 0) {
    throw invalidTemplate(
      `The following parameters were supplied, but do not correspond to any parameters defined in the template: '${strays.join(', ')}'`,
    )
  }
  return Object.fromEntries(
    declarations(template, 'parameters').map(([name, declaration]) => [
      name,
      typedValue(`template parameter '${name}'`, declaration, scope.parameter(name)),
    ]),
  )
}

function modeOf(request: JsonObject): ValidDeployment['mode'] {
  const mode = asText(fieldOf(section(request, 'properties'), 'mode') ?? '').toLowerCase()
  if (mode !== 'incremental' && mode !== 'complete')
    throw invalidContent('properties.mode must be Incremental or Complete')
  return mode === 'complete' ? 'Complete' : 'Incremental'
}

function locate(steps: Steps, name: string): Target {
  const matches = steps.find(name)
  const found = matches.find(({ isDeployed }) => isDeployed) ?? matches[0]
  if (found) return found
  if (name.startsWith('/')) return { id: name }
  throw invalidTemplate(
    `The template reference '${name}' is not valid: could not find template resource or resource copy with this name`,
  )
}

/** All that Resource Manager checks before it accepts a deployment. It writes nothing. */
export function validateDeployment(
  cloud: Cloud,
  id: ResourceId,
  source: DeploymentSource,
  budget: Budget,
): ValidDeployment {
  const steps = new Steps()
  const scope = new Scope({
    ...source,
    cloud,
    id,
    budget,
    known: new Map(),
    answers: new Map(),
    locate: (name: string): Target => locate(steps, name),
    copiesOf: (loopName: string): Step[] | undefined => steps.copiesOf(loopName),
  })
  const mode = modeOf(source.request)
  checkExpressions(scope, source.template)
  let parameters: JsonObject
  try {
    parameters = checkParameters(scope)
    steps.expand(scope)
  } catch (error) {
    throw error instanceof NeedsAnswer
      ? invalidTemplate("The template functions 'reference' and 'list' are not expected at this location")
      : error
  }
  for (const step of steps.deployed) {
    try {
      bodyOf(step)
    } catch (error) {
      // The rest of this body can be known only once others are deployed.
      if (!(error instanceof NeedsAnswer)) throw error
    }
  }
  return { source, scope, steps, mode, parameters }
}
