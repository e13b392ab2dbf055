import { ArmError, type Cloud, errorBody, idOf, parseId, same } from '../../../arm/door.ts'
import { fieldOf, isObject, itemsAt, type Json, type JsonObject, textAt } from '../../../common/json.ts'
import { lineageOf } from '../../shared/scoped-lists.ts'
import { isTracked } from '../groups.ts'
import { bodyOf } from './bodies.ts'
import { NeedsAnswer } from './errors.ts'
import { declarations, typedValue } from './parameters.ts'
import { sendAndWait, urlOf } from './requests.ts'
import { DEPLOYMENT, isKept, type Step } from './steps.ts'
import type { ValidDeployment } from './validation.ts'

export interface StepOutcome {
  readonly step: Step
  readonly error?: ArmError
}

export interface RunHooks {
  /** False once the deployment has been cancelled, or the emulator reset. */
  isWanted(): boolean
  deployNested(id: string, body: JsonObject): Promise<void>
}

/** Stops a step whose dependency failed. Only the first failure is reported. */
class Skipped {}

function deploymentFailed(id: string, errors: ArmError[]): ArmError {
  const message = 'At least one resource deployment operation failed. Please list deployment operations for details.'
  return new ArmError(400, 'DeploymentFailed', message, { target: id, details: errors.map(errorBody) })
}

/** Carries out a valid deployment: each resource as an ordinary request, as soon as those it depends on are there. */
export class DeploymentRun {
  readonly outcomes: StepOutcome[] = []
  private readonly started = new Map<Step, Promise<boolean>>()
  private readonly cloud: Cloud

  constructor(
    private readonly deployment: ValidDeployment,
    private readonly hooks: RunHooks,
  ) {
    this.cloud = deployment.scope.context.cloud
  }

  /** Gives the outputs. */
  async run(): Promise<JsonObject> {
    const { steps, scope, mode } = this.deployment
    await Promise.all(steps.deployed.map((step) => this.succeeds(step)))
    const errors = this.outcomes.flatMap(({ error }) => error ?? [])
    if (errors.length === 0 && mode === 'Complete' && this.hooks.isWanted())
      errors.push(...(await this.removeUnlisted()))
    if (errors.length > 0) throw deploymentFailed(scope.context.id.id, errors)
    return this.withAnswers(() => this.outputs())
  }

  /** What the steps have deployed, with the content of nested deployments in their place. */
  deployedIds(): string[] {
    return this.outcomes.flatMap(({ step }) => {
      const stored = this.cloud.get(step.id)
      if (!same(step.type, DEPLOYMENT)) return stored?.id ?? step.id
      return itemsAt(stored, 'properties.outputResources').map((output) => textAt(output, 'id'))
    })
  }

  private succeeds(step: Step): Promise<boolean> {
    const result = this.started.get(step) ?? Promise.resolve().then(() => this.deploy(step))
    this.started.set(step, result)
    return result
  }

  private async deploy(step: Step): Promise<boolean> {
    try {
      await this.awaitDependencies(step)
      const body = await this.withAnswers(() => bodyOf(step), step)
      if (!this.hooks.isWanted()) return false
      step.scope.budget.spend(3000)
      if (same(step.type, DEPLOYMENT)) await this.hooks.deployNested(step.id, body)
      else await sendAndWait(this.cloud, 'PUT', urlOf(step.id, step.apiVersion), body)
      this.outcomes.push({ step })
      return true
    } catch (error) {
      if (error instanceof ArmError) this.outcomes.push({ step, error })
      else if (!(error instanceof Skipped)) throw error
      return false
    }
  }

  private async awaitDependencies(step: Step): Promise<void> {
    if ((await Promise.all(step.dependsOn.map((other) => this.succeeds(other)))).includes(false)) throw new Skipped()
  }

  /** Evaluates until no `reference` or `list` is left open. Asking about a resource of the template makes `step` wait for it. */
  private async withAnswers<Result>(evaluate: () => Result, step?: Step): Promise<Result> {
    const { steps, scope } = this.deployment
    for (;;) {
      try {
        return evaluate()
      } catch (question) {
        if (!(question instanceof NeedsAnswer)) throw question
        if (step) {
          for (const other of steps.find(question.resourceId)) if (other !== step) steps.addDependency(step, other)
          await this.awaitDependencies(step)
        }
        scope.context.answers.set(
          question.key,
          await sendAndWait(this.cloud, question.method, question.url, question.body),
        )
      }
    }
  }

  private outputs(): JsonObject {
    const { scope, source } = this.deployment
    const wanted = declarations(source.template, 'outputs').filter(([, output]) =>
      scope.evaluate(fieldOf(output, 'condition') ?? true),
    )
    return Object.fromEntries(
      wanted.map(([name, output]): [string, Json] => {
        const copy = fieldOf(output, 'copy')
        const value = isObject(copy) ? scope.unroll(copy, true) : scope.evaluate(fieldOf(output, 'value'))
        return [name, typedValue(`template output '${name}'`, output, value)]
      }),
    )
  }

  /** Complete mode. What is in use may go once its users have, so it tries again for as long as anything goes. */
  private async removeUnlisted(): Promise<ArmError[]> {
    const { steps, scope } = this.deployment
    const { group, key } = scope.context.id
    const listed = [...steps.all.filter(isKept).map(({ id }) => id), ...this.deployedIds()]
    const kept = new Set(listed.flatMap((id) => lineageOf(parseId(id)).map((holder) => holder.key)))
    let unlisted = this.cloud
      .held(group?.key ?? key)
      .filter((resource) => isTracked(resource) && !kept.has(resource.id.toLowerCase()))
      .filter(({ id }) => !this.cloud.view(id)?.managedBy)
    for (;;) {
      const errors: ArmError[] = []
      for (const { id } of unlisted) {
        const version = this.cloud.type(idOf(id).type).apiVersion
        await sendAndWait(this.cloud, 'DELETE', urlOf(id, version)).catch((error: ArmError) => errors.push(error))
      }
      const left = unlisted.filter(({ id }) => this.cloud.get(id))
      if (left.length === 0 || left.length === unlisted.length) return left.length === 0 ? [] : errors
      unlisted = left
    }
  }
}
