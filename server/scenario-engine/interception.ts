import type { Cloud } from '../arm/cloud.ts'
import type { Interceptor } from '../arm/exchange.ts'
import type { ResourceId } from '../arm/ids.ts'
import type { OperationPlan } from '../arm/operations.ts'
import type { ArmRequest } from '../arm/request.ts'
import type { Write } from '../arm/service.ts'
import type { Answer } from '../common/http.ts'
import { cloneJson, type Json } from '../common/json.ts'
import type { Activation } from './activation.ts'
import type { ActiveScenarios, Hook } from './active.ts'
import type { ScenarioContext } from './scenario.ts'
import type { Scenarios } from './scenarios.ts'

/** Takes one request through the scenarios that were on when it arrived. */
export class Interception implements Interceptor {
  /** The names of those that fired. */
  readonly fired: string[] = []
  private readonly active: ActiveScenarios
  private readonly declined: string[] = []

  constructor(
    private readonly scenarios: Scenarios,
    private readonly request: ArmRequest,
  ) {
    this.active = scenarios.activeIn(request.id?.subscription)
  }

  async onRequest(cloud: Cloud): Promise<Answer | undefined> {
    for (const activation of this.matching('onRequest')) {
      const answer = await activation.scenario.onRequest?.(this.context(activation, cloud))
      if (answer) return answer
    }
    return undefined
  }

  onWrite(write: Write): void {
    for (const activation of this.matching('onWrite', write.id))
      activation.scenario.onWrite?.(write, this.context(activation, write.cloud))
  }

  onOperation(plan: OperationPlan, cloud: Cloud): void {
    for (const activation of this.matching('onOperation', plan.id)) {
      activation.scenario.onOperation?.(plan, this.context(activation, cloud))
    }
  }

  onAnswer(answer: Answer, cloud: Cloud): void {
    const matching = this.matching('onAnswer')
    // A service may answer with stored data, which a scenario must not reach.
    if (matching.length > 0 && !Buffer.isBuffer(answer.body)) answer.body = cloneJson(answer.body)
    for (const activation of matching) activation.scenario.onAnswer?.(answer, this.context(activation, cloud))
  }

  private matching(hook: Hook, subject?: ResourceId): readonly Activation[] {
    const { request } = this
    const concerned = this.active.concerning(subject?.type ?? request.type ?? '')[hook]
    if (concerned.length === 0) return concerned
    const id = (subject ?? request.id)?.id ?? request.path
    return concerned.filter((activation) => activation.matches(request, id))
  }

  private context(activation: Activation, cloud: Cloud): ScenarioContext {
    const { memory } = this.scenarios
    const keyOf = (id: string): string => `${id.toLowerCase()}\n${activation.scenario.name}`
    return {
      params: activation.settings.params,
      cloud,
      request: this.request,
      fire: (): boolean => this.fire(activation),
      recall: <State>(id: string): State | undefined => memory.get(keyOf(id)) as State | undefined,
      remember: (id: string, state: Json | undefined): void => this.scenarios.remember(keyOf(id), state),
    }
  }

  private fire(activation: Activation): boolean {
    const { name } = activation.scenario
    if (this.fired.includes(name) || this.declined.includes(name)) return this.fired.includes(name)
    const fires = activation.decide(this.request.method, this.request.segments.join('/').toLowerCase())
    if (fires) this.scenarios.countFiring(name)
    const outcomes = fires ? this.fired : this.declined
    outcomes.push(name)
    return fires
  }
}
