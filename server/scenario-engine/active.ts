import { remembered } from '../common/remembered.ts'
import type { Activation } from './activation.ts'
import type { Scenario } from './scenario.ts'

export type Hook = keyof Scenario & `on${string}`

/** The scenarios that are on, in the order in which they act, sorted by what they can affect. */
export class ActiveScenarios {
  /** Those that have each hook and concern a resource type. */
  readonly concerning: (type: string) => Readonly<Record<Hook, readonly Activation[]>>

  constructor(readonly all: readonly Activation[]) {
    this.concerning = remembered((type: string): Record<Hook, Activation[]> => {
      const having = (hook: Hook): Activation[] =>
        all.filter((activation) => activation.scenario[hook] && activation.concerns(type))
      return {
        onRequest: having('onRequest'),
        onWrite: having('onWrite'),
        onOperation: having('onOperation'),
        onAnswer: having('onAnswer'),
      }
    })
  }
}
