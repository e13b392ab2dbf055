import type { ArmRequest } from '../arm/request.ts'
import { digest } from '../common/digest.ts'
import { globMatcher } from '../common/glob.ts'
import type { CheckedSettings, Scenario } from './scenario.ts'

type Test = (text: string) => boolean
interface Tally {
  chances: number
  fired: number
}

const MAX_TALLIES = 100_000
/** azurerm's shortest such loops last two minutes, and try every 10 s. */
const SURE_TRIES = 10

/** Undefined where every text would pass. */
function anyOf(given: string | readonly string[] = '*'): Test | undefined {
  const patterns = [given].flat()
  if (patterns.includes('*')) return undefined
  const tests = patterns.map(globMatcher)
  return (text: string): boolean => tests.some((test) => test(text))
}

/** A scenario that is on: its settings, and the counts that decide when it fires. */
export class Activation {
  private readonly tests: Record<'type' | 'id' | 'method' | 'apiVersion', Test | undefined>
  private readonly tallies = new Map<string, Tally>()

  constructor(
    readonly scenario: Scenario,
    readonly settings: CheckedSettings,
    private readonly seed: number,
    /** Those of a named set. */
    readonly members: readonly Activation[] = [],
  ) {
    const { type = scenario.types, id, method, apiVersion } = settings.match ?? {}
    this.tests = {
      type: anyOf(type),
      id: anyOf(id),
      method: anyOf(method),
      apiVersion: anyOf(apiVersion),
    }
  }

  /** The same, with nothing counted yet. */
  afresh(): Activation {
    const members = this.members.map((member) => member.afresh())
    return new Activation(this.scenario, this.settings, this.seed, members)
  }

  /**
   * Whether a provider's sleeps decide if it is ridden out: it lasts for some seconds, or for more requests than the
   * shortest loop of retries may make before its deadline.
   */
  get isAboutTime(): boolean {
    const { params, times = 0 } = this.settings
    const exceeds = (names: RegExp, limit: number): boolean =>
      Object.entries({ ...params, times }).some(([name, value]) => names.test(name) && Number(value) > limit)
    return exceeds(/seconds$/i, 0) || exceeds(/^(times|reads|lists|requests)$/, SURE_TRIES)
  }

  concerns(type: string): boolean {
    return this.tests.type?.(type) ?? true
  }

  /** For a request about a type that it concerns. */
  matches(request: ArmRequest, id: string): boolean {
    const { tests } = this
    return (
      (tests.id?.(id) ?? true) &&
      (tests.method?.(request.method) ?? true) &&
      (tests.apiVersion?.(request.apiVersion.text) ?? true)
    )
  }

  /** The draw depends on the seed, the resource and how often it was asked, and not on the order of other requests. */
  decide(method: string, resourceKey: string): boolean {
    const { times = Number.POSITIVE_INFINITY, after = 0, probability = 1, per } = this.settings
    const tally = this.tally(per === 'resource' ? resourceKey : '')
    if (++tally.chances <= after || tally.fired >= times) return false
    if (probability < 1) {
      const turn = ++this.tally(`${method} ${resourceKey}`).chances
      if (digest(this.seed, this.scenario.name, method, resourceKey, turn).readUInt32BE() / 2 ** 32 >= probability)
        return false
    }
    tally.fired++
    return true
  }

  private tally(key: string): Tally {
    const tally = this.tallies.get(key) ?? { chances: 0, fired: 0 }
    // Putting it last again makes the first one the longest unused.
    this.tallies.delete(key)
    this.tallies.set(key, tally)
    if (this.tallies.size > MAX_TALLIES) this.tallies.delete(this.tallies.keys().next().value as string)
    return tally
  }
}
