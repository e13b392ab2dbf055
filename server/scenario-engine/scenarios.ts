import { isWithin } from '../arm/ids.ts'
import type { KnownFact } from '../arm/rules/known-fact.ts'
import type { Store, Table } from '../arm/store/store.ts'
import { UserError, unknownName } from '../common/user-error.ts'
import { Activation } from './activation.ts'
import type { ActiveScenarios } from './active.ts'
import type { Scenario, ScenarioSettings } from './scenario.ts'
import { checkSettings } from './settings.ts'
import { EVERYWHERE, Switches } from './switches.ts'

/** A scenario as the control API lists it. */
export interface ScenarioStatus
  extends KnownFact,
    ScenarioSettings,
    Pick<Scenario, 'symptom' | 'seenOn' | 'parameters' | 'sweep' | 'needs' | 'actsOnDeletes' | 'members'> {
  readonly enabled: boolean
  readonly enabledByDefault: boolean
  readonly fired: number
}

const MAX_DEFINITIONS = 1000
export const MAX_MEMORIES = 20_000

function byName(scenarios: readonly Scenario[]): Map<string, Scenario> {
  return new Map(scenarios.map((scenario) => [scenario.name, scenario]))
}

/** The scenarios of one emulator, with their switches and what they remember. */
export class Scenarios {
  /** What scenarios remember, under the lower-cased resource ID and their name. */
  readonly memory: Table<unknown>
  private definitions: Map<string, Scenario>
  private readonly switches = new Switches(() => this.names())
  private readonly atStartUp = new Switches(() => this.names())
  private readonly firings = new Map<string, number>()

  constructor(
    private readonly definedAtStartUp: readonly Scenario[],
    private readonly store: Store,
    private readonly seed: number,
  ) {
    this.memory = store.table('scenario-memory')
    this.definitions = byName(definedAtStartUp)
    for (const { name, enabledByDefault } of definedAtStartUp) if (enabledByDefault) this.switchOn(name, {})
  }

  /** Applies the options of the process. Unlike `enable`, it keeps what scenarios remember from earlier runs. */
  startWith(on: readonly { name: string; settings: ScenarioSettings }[], off: readonly string[]): void {
    for (const name of off) this.switches.turnOffEverywhere(this.definition(name).name)
    for (const { name, settings } of on) this.switchOn(name, settings)
    this.atStartUp.copyFrom(this.switches)
  }

  names(): string[] {
    return [...this.definitions.keys()]
  }

  list(subscription = EVERYWHERE): ScenarioStatus[] {
    return this.names().map((name) => this.status(name, subscription))
  }

  /** Without a subscription, a scenario that is on in any of them counts as enabled. */
  status(name: string, subscription = EVERYWHERE): ScenarioStatus {
    const { onRequest: _1, onWrite: _2, onOperation: _3, onAnswer: _4, preset, ...facts } = this.definition(name)
    const activation = this.switches.find(name, subscription)
    return {
      ...facts,
      // While a user's scenario is off, these are the settings with which it would go on.
      ...(activation?.settings ?? preset),
      enabledByDefault: facts.enabledByDefault ?? false,
      enabled: activation !== undefined,
      fired: this.firings.get(name) ?? 0,
    }
  }

  /** Throws a `UserError` for a wrong name or setting, and then changes nothing. */
  enable(name: string, settings: unknown = {}): ScenarioStatus {
    const subscription = this.switchOn(name, settings)
    this.forget(name, subscription)
    return this.status(name, subscription)
  }

  /** Adds users' scenarios, in place of earlier ones of the same names, and turns them on. */
  define(scenarios: readonly Scenario[], subscription = EVERYWHERE): ScenarioStatus[] {
    const all = new Map([...this.definitions, ...byName(scenarios)])
    if (all.size > MAX_DEFINITIONS)
      throw new UserError(`An emulator holds at most ${MAX_DEFINITIONS} scenarios. Reset it first.`)
    for (const { name } of scenarios) if (this.definitions.has(name)) this.disable(name, subscription)
    this.definitions = all
    return scenarios.map(({ name }) => this.enable(name, subscription ? { match: { subscription } } : {}))
  }

  /** Turns it off in one subscription, or everywhere. */
  disable(name: string, subscription = EVERYWHERE): ScenarioStatus {
    this.definition(name)
    if (subscription) this.switches.set(name, subscription, undefined)
    else this.switches.turnOffEverywhere(name)
    this.forget(name, subscription)
    return this.status(name, subscription)
  }

  /** Returns to the switches of start-up, with fresh counts. */
  reset(subscription?: string): void {
    this.switches.copyFrom(this.atStartUp, subscription)
    if (subscription) return
    this.firings.clear()
    this.definitions = byName(this.definedAtStartUp)
  }

  activeIn(subscription = EVERYWHERE): ActiveScenarios {
    return this.switches.onIn(subscription)
  }

  /** Those that are on and need the providers' real waits, in one subscription or, without one, anywhere. */
  aboutTime(subscription = EVERYWHERE): string[] {
    const active = this.switches.scopesOf(subscription).flatMap((scope) => this.activeIn(scope).all)
    return [...new Set(active.filter(({ isAboutTime }) => isAboutTime).map(({ scenario }) => scenario.name))]
  }

  /** `undefined` forgets. What is remembered of deleted resources stays, so the oldest makes room. */
  remember(key: string, state: unknown): void {
    this.memory.set(key, state)
    if (this.memory.size <= MAX_MEMORIES) return
    this.store.transaction(() => {
      for (const [oldest] of this.memory.entries()) {
        if (this.memory.size <= MAX_MEMORIES * 0.9) break
        this.memory.delete(oldest)
      }
    })
  }

  countFiring(name: string): void {
    this.firings.set(name, (this.firings.get(name) ?? 0) + 1)
  }

  private definition(name: string): Scenario {
    const scenario = this.definitions.get(name)
    if (!scenario) throw unknownName('scenario', name, this.names())
    return scenario
  }

  /** Gives the subscription that the settings name. */
  private switchOn(name: string, given: unknown): string {
    const scenario = this.definition(name)
    const settings = checkSettings(scenario, given)
    const subscription = settings.match?.subscription ?? EVERYWHERE
    const members = (scenario.members ?? []).map((member) => {
      const match = { ...settings.match, ...member.settings.match }
      return new Activation(this.definition(member.name), { ...settings, ...member.settings, match }, this.seed)
    })
    this.switches.set(name, subscription, new Activation(scenario, settings, this.seed, members))
    return subscription
  }

  private forget(name: string, subscription: string): void {
    const suffix = `\n${name}`
    this.store.transaction(() => {
      for (const [key] of this.memory.entries()) {
        if (!key.endsWith(suffix)) continue
        const id = key.slice(0, -suffix.length)
        if (!subscription || isWithin(id, `/subscriptions/${subscription}`)) this.memory.delete(key)
      }
    })
  }
}
