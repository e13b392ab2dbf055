import { parseId, same } from '../../../arm/door.ts'
import { fieldOf, isObject, type Json, type JsonObject } from '../../../common/json.ts'
import { MultiMap } from '../../../common/multi-map.ts'
import { asText } from './arguments.ts'
import { MAX_COPIES } from './budget.ts'
import { invalidTemplate } from './errors.ts'
import { idWithin } from './functions/ids.ts'
import type { Scope } from './scope.ts'

export const DEPLOYMENT = 'Microsoft.Resources/deployments'

/** One resource of a template, after its loop has been unrolled. Its body is evaluated only when its turn comes. */
export interface Step {
  readonly id: string
  readonly type: string
  /** With the names of its parents: `hub/apps`. */
  readonly name: string
  readonly apiVersion: string
  /** Empty if it has none. */
  readonly location: string
  readonly definition: JsonObject
  readonly scope: Scope
  /** False under a false `condition`, and for an `existing` resource. */
  readonly isDeployed: boolean
  readonly dependsOn: Step[]
}

/** Whether the template deploys the resource, or declares that it exists. */
export function isKept({ isDeployed, definition }: Step): boolean {
  return isDeployed || definition.existing === true
}

function requiredText(scope: Scope, definition: JsonObject, field: string): string {
  const value = scope.evaluate(fieldOf(definition, field))
  if (value === null || value === '' || typeof value === 'object')
    throw invalidTemplate(`A resource has no valid '${field}'`)
  return asText(value)
}

/** Where a resource goes: the deployment's own scope, unless it names another. */
function holderOf(scope: Scope, definition: JsonObject): string {
  const { id } = scope.context
  const own = id.parent?.id ?? ''
  const [explicit, subscription, group] = ['scope', 'subscriptionId', 'resourceGroup'].map((field) =>
    asText(scope.evaluate(fieldOf(definition, field))),
  )
  if (explicit) return explicit.startsWith('/') ? explicit.replace(/\/$/, '') : `${own}/providers/${explicit}`
  if (!subscription && !group) return own
  return `/subscriptions/${subscription || id.subscription}${group && `/resourceGroups/${group}`}`
}

function createStep(scope: Scope, definition: JsonObject, parent: Step | undefined): Step {
  const [ownType = '', ownName = '', apiVersion = ''] = ['type', 'name', 'apiVersion'].map((field) =>
    requiredText(scope, definition, field),
  )
  const isRelative = parent !== undefined && !/^[^/]*\./.test(ownType)
  const type = isRelative ? `${parent.type}/${ownType}` : ownType
  const name = isRelative ? `${parent.name}/${ownName}` : ownName
  const condition = scope.evaluate(fieldOf(definition, 'condition') ?? true)
  if (typeof condition !== 'boolean') throw invalidTemplate(`The condition of the resource '${name}' must be a boolean`)
  const id = idWithin(holderOf(scope, definition), type, [name])
  if (!parseId(id)) throw invalidTemplate(`The resource '${name}' has no valid scope`)
  const isDeployed = condition && definition.existing !== true
  const location = isDeployed ? asText(scope.evaluate(fieldOf(definition, 'location'))) : ''
  return { id, type, name, apiVersion, location, definition, scope, isDeployed, dependsOn: [] }
}

/** The resources of a template, and the order among them. */
export class Steps {
  readonly all: Step[] = []
  private readonly byName = new MultiMap<Step>()
  private readonly loopNames = new Set<string>()

  get deployed(): Step[] {
    return this.all.filter(({ isDeployed }) => isDeployed)
  }

  expand(scope: Scope): void {
    this.add(scope, fieldOf(scope.context.template, 'resources'), undefined)
    for (const step of this.deployed) {
      if ([...this.byName.get(step.id.toLowerCase())].filter(({ isDeployed }) => isDeployed).length > 1) {
        throw invalidTemplate(`The resource '${step.type}/${step.name}' is defined multiple times in a template`)
      }
      for (const name of [step.scope.evaluate(fieldOf(step.definition, 'dependsOn') ?? [])].flat().map(asText)) {
        const others = this.find(name)
        if (others.length === 0 && !this.loopNames.has(name.toLowerCase()))
          throw invalidTemplate(`The resource '${name}' is not defined in the template`)
        // A parent and its child often share a name.
        for (const other of others) if (other !== step || others.length === 1) this.addDependency(step, other)
      }
    }
  }

  /** By ID, type and name, name, symbolic name or the name of a loop. */
  find(name: string): Step[] {
    return [...this.byName.get(name.toLowerCase().replace(/\/+$/, ''))]
  }

  /** The copies of a loop that exist once it is deployed. Undefined for a name that is no loop's. */
  copiesOf(name: string): Step[] | undefined {
    return this.loopNames.has(name.toLowerCase()) ? this.find(name).filter(isKept) : undefined
  }

  /** Refuses a dependency that would close a circle. */
  addDependency(step: Step, other: Step): void {
    const reachable = new Set([other])
    for (const reached of reachable) for (const next of reached.dependsOn) reachable.add(next)
    step.scope.budget.spend(reachable.size)
    if (reachable.has(step)) throw invalidTemplate(`Circular dependency detected on resource: '${step.id}'`)
    if (other.isDeployed && !step.dependsOn.includes(other)) step.dependsOn.push(other)
  }

  private add(scope: Scope, resources: Json | undefined, parent: Step | undefined): void {
    if (typeof resources !== 'object' || resources === null)
      throw invalidTemplate("The template has no valid 'resources'")
    for (const [key, definition] of Object.entries(resources)) {
      if (!isObject(definition)) throw invalidTemplate('Each resource must be an object')
      const copy = fieldOf(definition, 'copy')
      const symbol = Array.isArray(resources) ? [] : [key]
      if (isObject(copy)) this.addLoop(scope, definition, copy, symbol)
      else this.addStep(createStep(scope, definition, parent), symbol)
    }
  }

  private addLoop(scope: Scope, definition: JsonObject, copy: JsonObject, symbol: string[]): void {
    const names = [asText(fieldOf(copy, 'name') ?? ''), ...symbol]
    for (const name of names) this.loopNames.add(name.toLowerCase())
    const isSerial = same(asText(scope.evaluate(fieldOf(copy, 'mode'))), 'serial')
    const batchSize = Number(scope.evaluate(fieldOf(copy, 'batchSize') ?? 1))
    const copies = scope.turns(copy, true).map((turn) => createStep(turn, definition, undefined))
    for (const [index, step] of copies.entries()) {
      this.addStep(step, [...names, ...symbol.map((name) => `${name}[${index}]`)])
      const earlier = isSerial ? copies[index - batchSize] : undefined
      if (earlier) this.addDependency(step, earlier)
    }
  }

  private addStep(step: Step, aliases: string[]): void {
    if (this.all.push(step) > MAX_COPIES)
      throw invalidTemplate(`The number of template resources limit exceeded. Limit: '${MAX_COPIES}'`)
    const relativeId = step.id.slice(step.id.toLowerCase().lastIndexOf('/providers/') + '/providers/'.length)
    const names = [
      step.id,
      relativeId,
      `${step.type}/${step.name}`,
      step.name,
      step.name.replace(/^.*\//, ''),
      ...aliases,
    ]
    for (const name of names) this.byName.add(name.toLowerCase(), step)
    const children = fieldOf(step.definition, 'resources')
    if (children) this.add(step.scope, children, step)
  }
}
