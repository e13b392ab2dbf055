import type { ScenarioContext } from '../../server/scenario-engine/scenario.ts'

/** Fires as often as the number that is remembered for a resource says. */
export function countDown({ recall, remember, fire }: ScenarioContext<unknown>, id: string): boolean {
  const left = recall<number>(id) ?? 0
  if (left < 1 || !fire()) return false
  remember(id, left > 1 ? left - 1 : undefined)
  return true
}
