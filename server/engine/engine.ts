import { Calendar } from '../arm/calendar.ts'
import { Dispatcher } from '../arm/dispatch.ts'
import { type Core, EngineCloud } from '../arm/engine-cloud.ts'
import { emulatorFailure } from '../arm/errors.ts'
import { isWithin } from '../arm/ids.ts'
import { Memories } from '../arm/memories.ts'
import { Operations } from '../arm/operations.ts'
import { Randomness } from '../arm/randomness.ts'
import { Records } from '../arm/records.ts'
import { TypeRegistry } from '../arm/resource-type.ts'
import { isValidRow } from '../arm/row-checks.ts'
import { Rules, rulesOf } from '../arm/rules/rules.ts'
import type { Handler, RouteCall, Service } from '../arm/service.ts'
import { OwnerIndexes } from '../arm/store/owner-indexes.ts'
import type { Tables } from '../arm/store/state-format.ts'
import { type Edit, Store } from '../arm/store/store.ts'
import { Clock } from '../common/clock.ts'
import { globMatcher } from '../common/glob.ts'
import type { Answer, HttpRequest } from '../common/http.ts'
import { ChangeLog, resourceEdits } from '../logs/changes.ts'
import { MarkedSecrets } from '../logs/marked-secrets.ts'
import { OutageLog } from '../logs/outages.ts'
import { RequestLog } from '../logs/requests.ts'
import type { Scenario } from '../scenario-engine/scenario.ts'
import type { Scenarios } from '../scenario-engine/scenarios.ts'
import { type ScenarioOptions, scenariosAtStartUp } from '../scenario-engine/start-up.ts'
import { type Answerer, Pipeline } from './pipeline.ts'
import type { Watcher, WatcherClass } from './watcher.ts'

export const RESOURCE_MANAGER_ORIGIN = 'https://management.azure.com'

export interface EngineOptions extends ScenarioOptions {
  /** Where state is kept. Without it, state lasts as long as the process. */
  readonly stateDir?: string | undefined
  readonly disabledRules?: readonly string[] | undefined
  readonly clock?: Clock | undefined
  /** The day as of which Azure is shown, such as `2025-03-30`. By default, the clock's. */
  readonly date?: string | undefined
  readonly fetchLink?: Core['fetchLink'] | undefined
  /** Told of each bug of the emulator's own that a request met. */
  readonly onFault?: ((error: unknown) => void) | undefined
}

/** What an engine is made of. Tests of the engine itself give their own. */
export interface EngineParts {
  readonly services: readonly Service[]
  readonly scenarios: readonly Scenario[]
  readonly watchers?: readonly WatcherClass[]
}

async function refuseLink(url: string): Promise<never> {
  throw emulatorFailure(
    'FauxzureHostNotAllowed',
    `Fauxzure does not fetch ${url}. Name its host in --allow-host or --backend.`,
  )
}

/** The whole emulator but its port: requests go in, and answers come out. */
export class Engine {
  /** For reading and writing outside a request. No scenario sees what it does. */
  readonly cloud: EngineCloud
  readonly clock: Clock
  readonly rules: Rules
  readonly scenarios: Scenarios
  readonly requests: RequestLog
  readonly changes: ChangeLog
  readonly outages = new OutageLog()
  readonly secrets: MarkedSecrets
  private readonly pipeline: Pipeline
  private readonly dispatcher: Dispatcher
  private readonly watchers: readonly Watcher[]
  private readonly dataPlanes: { matches(host: string): boolean; handle: Handler<RouteCall> }[]
  private readonly onFault: (error: unknown) => void
  private atStartUp: Tables

  constructor(
    private readonly store: Store,
    options: EngineOptions,
    private readonly parts: EngineParts,
  ) {
    const { services, scenarios, watchers = [] } = parts
    const types = new TypeRegistry(services)
    const randomness = new Randomness(store, options.seed)
    this.onFault = options.onFault ?? console.error
    this.clock = options.clock ?? new Clock()
    this.rules = new Rules(rulesOf(services), options.disabledRules)
    this.requests = new RequestLog(this.clock)
    this.changes = new ChangeLog(types)
    this.secrets = new MarkedSecrets(store)
    this.scenarios = scenariosAtStartUp(scenarios, options, store)
    this.cloud = new EngineCloud({
      store,
      types,
      services,
      records: new Records(store, types),
      operations: new Operations(store, this.clock, randomness),
      randomness,
      memories: new Memories(),
      owners: new OwnerIndexes(store),
      rules: this.rules,
      clock: this.clock,
      calendar: new Calendar(this.clock, options.date),
      send: this.send.bind(this),
      fetchLink: async (url: string): Promise<Buffer> =>
        (await this.heldContent(url)) ?? (options.fetchLink ?? refuseLink)(url),
    })
    this.pipeline = new Pipeline(this.cloud.core, this.scenarios, this.requests, this.onFault)
    this.dispatcher = new Dispatcher(services)
    this.dataPlanes = services
      .flatMap((service) => service.dataPlanes ?? [])
      .flatMap(({ hosts, handle }) => hosts.map((host) => ({ host, matches: globMatcher(host), handle })))
      .sort((first, second) => Number(first.host.includes('*')) - Number(second.host.includes('*')))

    this.atStartUp = store.capture()
    this.followStoredClock()
    this.watchers = watchers.map((Kind) => new Kind(this.cloud, this.outages))
    store.onCommit((edits) => this.followCommit(edits))
    for (const service of services) service.resume?.(this.cloud)
  }

  /** Answers a Resource Manager request. Never rejects. */
  handle(request: HttpRequest): Promise<Answer> {
    return this.pipeline.run(request, 'management', (cloud, parsed) => this.dispatcher.dispatch(cloud, parsed))
  }

  /** `handle`, for a JSON body that is not yet bytes. */
  send(method: string, url: string, body?: object, headers: HttpRequest['headers'] = {}): Promise<Answer> {
    return this.handle({
      method,
      origin: RESOURCE_MANAGER_ORIGIN,
      url,
      headers,
      body: body && Buffer.from(JSON.stringify(body)),
    })
  }

  /** What answers for a service's own host, such as a vault's, if any service does. */
  dataPlaneFor(host: string): ((request: HttpRequest) => Promise<Answer>) | undefined {
    const plane = this.dataPlanes.find(({ matches }) => matches(host))
    if (!plane) return undefined
    const inTransaction: Answerer = (cloud, request) =>
      cloud.transaction(() => plane.handle({ cloud, request, params: {} }))
    return (request: HttpRequest): Promise<Answer> => this.pipeline.run(request, 'data', inTransaction)
  }

  /** An empty engine of the same parts, in memory, for trying what could harm this one. */
  spare(options: Pick<EngineOptions, 'onFault'>): Engine {
    return new Engine(new Store(undefined, isValidRow), options, this.parts)
  }

  /** The one that was made from a class among the engine's parts. */
  watcher<Kind extends Watcher>(Class: WatcherClass<Kind>): Kind {
    const found = this.watchers.find((watcher): watcher is Kind => watcher instanceof Class)
    if (!found) throw new Error(`This engine has no ${Class.name}`)
    return found
  }

  /** Moves time forward for good: the stored state remembers it. */
  advanceClock(milliseconds: number): void {
    this.store.table<number>('clock').set('advancedMs', this.clock.advancedMs + milliseconds)
    this.followStoredClock()
  }

  /** Makes the present state the one that `reset` returns to, as after loading fixtures at start-up. */
  markStartUp(): void {
    this.atStartUp = this.store.capture()
  }

  /** Returns state, scenarios, logs and the clock to how they were at start-up, or only those of one subscription. */
  async reset(subscription?: string): Promise<void> {
    const isInScope = (key: string): boolean => !subscription || isWithin(key, `/subscriptions/${subscription}`)
    this.store.restore(this.atStartUp, isInScope)
    this.scenarios.reset(subscription)
    this.requests.clear(subscription)
    this.changes.clear(subscription)
    this.outages.clear(subscription)
    if (!subscription) this.secrets.forgetUnstored()
    const { memories } = this.cloud.core
    for (const owner of memories.owners().filter(isInScope)) memories.forget(owner)
    for (const watcher of this.watchers) watcher.reset(isInScope)
    this.followStoredClock()
    await this.store.flush()
  }

  async close(): Promise<void> {
    this.clock.stop()
    await this.store.close()
  }

  private followCommit(edits: readonly Edit[]): void {
    const [resources, timeMs] = [resourceEdits(edits), this.clock.now()]
    const { sequence: request, correlation } = this.pipeline.current ?? {}
    this.changes.record(resources, timeMs, request)
    for (const { id } of resources) if (!this.cloud.get(id.key)) this.cloud.core.memories.forget(id.key)
    try {
      for (const watcher of this.watchers) watcher.onCommit({ edits, resources, timeMs, request, correlation })
    } catch (error) {
      // The write stands, so it must not be answered as failed.
      this.onFault(error)
    }
  }

  /** The bytes behind a link into the emulator itself, such as an uploaded blob. */
  private async heldContent(link: string): Promise<Buffer | undefined> {
    if (!URL.canParse(link)) return undefined
    const { hostname, origin, pathname, search } = new URL(link)
    const found = await this.dataPlaneFor(hostname)?.({ method: 'GET', origin, url: pathname + search, headers: {} })
    return found?.status === 200 && Buffer.isBuffer(found.body) ? found.body : undefined
  }

  private followStoredClock(): void {
    const stored = this.store.table<number>('clock').get('advancedMs') ?? 0
    this.clock.advance(stored - this.clock.advancedMs)
  }
}
