import type { Activation } from './activation.ts'
import { ActiveScenarios } from './active.ts'

/** By scenario name, in the order of switching. `undefined` is an explicit "off". */
type Scope = Map<string, Activation | undefined>

/** Stands in the place of a subscription for the whole server. */
export const EVERYWHERE = ''

function putLast(scope: Scope, name: string, activation: Activation | undefined): void {
  scope.delete(name)
  scope.set(name, activation)
}

/** Which scenarios are on. A subscription's switch goes before the server's, and a later one before an earlier one. */
export class Switches {
  private readonly scopes = new Map<string, Scope>()
  /** What `onIn` has found. Whatever changes a switch clears it. */
  private readonly found = new Map<string, ActiveScenarios>()

  /** `names` gives the scenarios in the order in which they act. */
  constructor(private readonly names: () => Iterable<string>) {}

  /** The members of sets are among them. */
  onIn(subscription: string): ActiveScenarios {
    const key = this.scopes.has(subscription.toLowerCase()) ? subscription.toLowerCase() : EVERYWHERE
    const found = this.found.get(key) ?? new ActiveScenarios(this.resolve(key))
    this.found.set(key, found)
    return found
  }

  /** The subscription itself or, without one, every scope that has switches. */
  scopesOf(subscription: string): string[] {
    return subscription ? [subscription] : [EVERYWHERE, ...this.scopes.keys()]
  }

  /** How a scenario is on in a subscription or, without one, anywhere. */
  find(name: string, subscription: string): Activation | undefined {
    for (const key of this.scopesOf(subscription)) {
      const activation = this.findIn(name, key)
      if (activation) return activation
    }
    return undefined
  }

  set(name: string, subscription: string, activation: Activation | undefined): void {
    const scope: Scope = this.scopes.get(subscription.toLowerCase()) ?? new Map()
    this.scopes.set(subscription.toLowerCase(), scope)
    putLast(scope, name, activation)
    this.found.clear()
  }

  turnOffEverywhere(name: string): void {
    for (const scope of this.scopes.values()) scope.delete(name)
    this.set(name, EVERYWHERE, undefined)
    // A subscription's own set may still hold it.
    for (const key of this.scopes.keys()) if (this.findIn(name, key)) this.set(name, key, undefined)
  }

  /** Takes over the other's switches, or those of one subscription, with nothing counted yet. */
  copyFrom(other: Switches, subscription = EVERYWHERE): void {
    const isChosen = (key: string): boolean => !subscription || key === subscription.toLowerCase()
    for (const key of this.scopes.keys()) if (isChosen(key)) this.scopes.delete(key)
    for (const [key, scope] of other.scopes) {
      if (isChosen(key)) for (const [name, activation] of scope) this.set(name, key, activation?.afresh())
    }
    this.found.clear()
  }

  private findIn(name: string, subscription: string): Activation | undefined {
    return this.onIn(subscription).all.find(({ scenario }) => scenario.name === name)
  }

  private resolve(key: string): Activation[] {
    const switches: Scope = new Map(this.scopes.get(EVERYWHERE))
    for (const [name, activation] of this.scopes.get(key) ?? []) putLast(switches, name, activation)
    const withMembers: Scope = new Map()
    for (const [name, activation] of switches) {
      withMembers.set(name, activation)
      for (const member of activation?.members ?? []) withMembers.set(member.scenario.name, member)
    }
    return [...this.names()].flatMap((name) => withMembers.get(name) ?? [])
  }
}
