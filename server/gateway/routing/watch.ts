import type { Cloud } from '../../arm/cloud.ts'
import { idOf } from '../../arm/ids.ts'
import { referencesOf } from '../../arm/references.ts'
import type { Edit } from '../../arm/store/store.ts'
import type { Commit, Watcher } from '../../engine/watcher.ts'
import type { ResourceEdit } from '../../logs/changes.ts'
import { identityOf, type OutageLog } from '../../logs/outages.ts'
import { apiManagementRoutes } from './apim.ts'
import { applicationGatewayRoutes } from './application-gateway-routes.ts'
import { classicFrontDoorRoutes, standardFrontDoorRoutes } from './front-door.ts'
import { type Gateway, type GatewayKind, gatewayOf } from './kinds.ts'
import type { Route, RouteSource, RoutesByPart } from './routes.ts'

const SOURCES: Readonly<Record<GatewayKind, RouteSource>> = {
  'api-management': apiManagementRoutes,
  'application-gateway': applicationGatewayRoutes,
  'classic-front-door': classicFrontDoorRoutes,
  'front-door': standardFrontDoorRoutes,
}

/** Types that join an Application Gateway's pool from their own side. */
const POOL_MEMBER = /^microsoft\.(network\/networkinterfaces\/ipconfigurations|compute\/virtualmachinescalesets)$/

function gatewaysTouchedBy({ id, before, after }: ResourceEdit): Gateway[] {
  const own = gatewayOf(id)
  if (own) return [own]
  if (!POOL_MEMBER.test(id.typeKey)) return []
  const references = [before, after].flatMap((side) => (side ? referencesOf(side) : []))
  return references.flatMap(({ target }) => gatewayOf(idOf(target)) ?? [])
}

/** Follows the writes to gateways: it logs what they do to routes, and drops what was compiled from the old state. */
export class GatewayWatch implements Watcher {
  private readonly routes = new Map<string, RoutesByPart>()
  private readonly compiled = new Map<string, unknown>()

  constructor(
    private readonly cloud: Cloud,
    private readonly outages: OutageLog,
  ) {}

  /** What `compile` gave, until a write touches the gateway. */
  compiledFor<Value>({ id }: Gateway, compile: () => Value): Value {
    if (!this.compiled.has(id.key)) this.compiled.set(id.key, compile())
    return this.compiled.get(id.key) as Value
  }

  /** What was compiled holds on to the gateway's memory, and so goes with it. */
  reset(isInScope: (key: string) => boolean): void {
    for (const key of this.compiled.keys()) if (isInScope(key)) this.compiled.delete(key)
  }

  onCommit(commit: Commit): void {
    const touched = new Map<string, { gateway: Gateway; edits: ResourceEdit[] }>()
    for (const edit of commit.resources) {
      for (const gateway of gatewaysTouchedBy(edit)) {
        const entry = touched.get(gateway.id.key) ?? { gateway, edits: [] }
        entry.edits.push(edit)
        touched.set(gateway.id.key, entry)
      }
    }
    for (const key of touched.keys()) this.compiled.delete(key)
    const unknown = [...touched.values()].filter(({ gateway: { id }, edits }) => {
      return !this.routes.has(id.key) && !edits.some((edit) => edit.id.key === id.key && !edit.before)
    })
    if (unknown.length > 0) this.learnEarlierRoutes(unknown, commit.edits)
    for (const { gateway, edits } of touched.values()) this.follow(gateway, edits, commit)
  }

  /** For gateways from a stored state. Waiting for their first write keeps this work out of start-up. */
  private learnEarlierRoutes(touched: readonly { gateway: Gateway }[], edits: readonly Edit[]): void {
    const { cloud } = this
    cloud.rehearse(() => {
      for (const { table, key, before } of edits.toReversed()) {
        if (before === undefined) cloud.table(table).delete(key)
        else cloud.table(table).set(key, before)
      }
      for (const { gateway } of touched) {
        const { parts, routesOf } = SOURCES[gateway.kind]
        this.routes.set(gateway.id.key, new Map(parts(cloud, gateway.id).map((part) => [part, routesOf(cloud, part)])))
      }
    })
  }

  private follow(
    { kind, id }: Gateway,
    edits: readonly ResourceEdit[],
    { timeMs, request, correlation }: Commit,
  ): void {
    const source = SOURCES[kind]
    const known: RoutesByPart = this.routes.get(id.key) ?? new Map()
    const sides = new Map<string, { before?: Route; after?: Route }>()
    const note = (side: 'before' | 'after', routes: readonly Route[]): void => {
      for (const route of routes) {
        const key = route.route.toLowerCase()
        sides.set(key, { [side]: route, ...sides.get(key) })
      }
    }
    for (const part of source.partsTouchedBy(this.cloud, id, edits, known)) {
      const routes = source.routesOf(this.cloud, part)
      note('before', known.get(part) ?? [])
      note('after', routes)
      if (routes.length > 0) known.set(part, routes)
      else known.delete(part)
    }
    const outermost = edits.reduce((best, edit) => (edit.id.key.length < best.id.key.length ? edit : best))
    const write = { resourceId: id.id, timeMs, correlation, cause: { request, id: outermost.id.id } }
    for (const { before, after } of sides.values()) {
      const { route, within } = (before ?? after) as Route
      if (identityOf(before) !== identityOf(after)) this.outages.record({ ...write, route, within, before, after })
    }
    if (this.cloud.get(id.key)) this.routes.set(id.key, known)
    else this.routes.delete(id.key)
  }
}
