import { isIP } from 'node:net'
import { lastSegment } from '../../arm/ids.ts'
import type { BoundedLog } from '../../common/bounded-log.ts'
import { callsOf, type ServedCall } from '../../services/apim/reports/calls.ts'
import { gatewayHostsOf } from '../../services/apim/service/host-names.ts'
import type { ApiManagement } from '../../services/apim/service/model.ts'
import type { Gateway } from '../routing/kinds.ts'
import { type Scope, scopesOf } from '../routing/policy-scopes.ts'
import { matchesHost } from '../routing/routes.ts'
import { unsupported } from '../traffic/failures.ts'
import type { Journey } from '../traffic/journey.ts'
import { type Call, headerOf, type Reply, replyWith } from '../traffic/messages.ts'
import type { Network, Serve } from '../traffic/network.ts'
import { ApiIndex } from './apis.ts'
import { PolicyCompiler } from './compiler.ts'
import { asPolicyError, PolicyError } from './errors.ts'
import { Execution, type Host } from './execution.ts'
import { Memory } from './memory.ts'
import { servedCall } from './reporting.ts'

/** What load balancers and Application Gateway probe. */
const STATUS_PATH = '/status-0123456789abcdef'
const RUN_IN_PREFLIGHT = /^(base|include-fragment|cors)$/

function notFound(journey: Journey, why: string): PolicyError {
  journey.note(why)
  const extras = { source: 'configuration', shown: 'Resource not found', statusText: 'Resource Not Found' }
  return new PolicyError(404, 'OperationNotFound', 'Unable to match incoming request to an operation.', extras)
}

class ApiGateway {
  private readonly apis: ApiIndex
  private readonly policies: PolicyCompiler
  private readonly hostNames: string[]
  private readonly scopes = new Map<string, Scope[]>()
  private readonly calls: BoundedLog<ServedCall>

  constructor(private readonly host: Host) {
    this.apis = new ApiIndex(host.cloud, host.service.id)
    this.policies = new PolicyCompiler(host.cloud)
    this.calls = callsOf(host.cloud, host.service.id.toLowerCase())
    this.hostNames = gatewayHostsOf(host.service).map((name) => name.toLowerCase())
  }

  async serve(call: Call, journey: Journey): Promise<Reply> {
    if (call.path === STATUS_PATH) return { ...replyWith(200), reason: 'Service Operational' }
    const receivedAt = performance.now()
    const execution = new Execution(this.host, call, journey)
    try {
      const isPreflight = this.admit(execution)
      await this.policies.run(execution, 'inbound')
      if (!isPreflight && !execution.isAnswered) await this.policies.run(execution, 'backend')
      if (!isPreflight && !execution.isAnswered) await this.policies.run(execution, 'outbound')
    } catch (error) {
      this.fail(execution, error)
      await this.recover(execution, () => this.policies.run(execution, 'on-error'))
    }
    for (const step of execution.afterwards) await this.recover(execution, () => step(execution))
    if (execution.api) {
      const served = servedCall(execution, execution.api.id, performance.now() - receivedAt)
      this.calls.add(served, served.url.length)
    }
    return execution.response
  }

  private async recover(execution: Execution, work: () => void | Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      this.fail(execution, error)
    }
  }

  private fail(execution: Execution, thrown: unknown): void {
    const error = asPolicyError(thrown)
    if (!error) throw thrown
    execution.journey.note(`error ${error.reason}: ${error.message}`)
    execution.fail(error)
  }

  /** Finds the API, the operation and the subscription. True for a preflight that the `cors` policy is to answer. */
  private admit(execution: Execution): boolean {
    const { request, original, journey } = execution
    this.enterScopes(execution)
    if (!isIP(request.hostname) && !this.hostNames.some((name) => matchesHost(name, request.hostname)))
      throw notFound(journey, `the service does not have the host name ${request.hostname}`)
    const { api, rest = '' } = this.apis.find(request) ?? {}
    if (!api) throw notFound(journey, 'no API has this path, version and revision')
    const { name, properties } = api.resource
    const keys = api.keysIn(request)
    for (const key of keys) journey.conceal(key)
    journey.note(`api ${name}`)
    if (properties.type) throw unsupported(`calls to an API of the type ${properties.type}`)
    if (!properties.protocols?.includes(request.scheme)) {
      if (!request.isDirect) throw notFound(journey, `the API does not take ${request.scheme}`)
      original.scheme = request.scheme === 'http' ? 'https' : 'http'
    }
    if (request.isDirect) original.port = original.scheme === 'https' ? 443 : 80
    execution.api = api.resource
    execution.baseUrl = execution.resolve(properties.serviceUrl ?? '')
    request.path = rest

    const own = api.operations.match(request.method, rest, request.query)
    const announced =
      !own &&
      request.method === 'OPTIONS' &&
      request.headers.origin &&
      headerOf(request.headers, 'access-control-request-method')
    execution.match = announced ? api.operations.match(announced.toUpperCase(), rest, request.query) : own
    this.enterScopes(execution)
    if (!execution.match) throw notFound(journey, 'no operation has this method and URL')
    journey.note(`operation ${execution.match.operation.name}`)

    if (announced) execution.only = (policy: string): boolean => RUN_IN_PREFLIGHT.test(policy)
    try {
      execution.access = api.authorize(original, keys[0])
    } catch (error) {
      // A browser sends no key in a header with its preflight.
      if (!announced) throw error
    }
    const { product, subscription } = execution.access
    if (subscription) journey.note(`subscription ${lastSegment(subscription.id)}`)
    if (product) journey.note(`product ${product.name}`)
    if (product) this.enterScopes(execution)
    return Boolean(announced)
  }

  private enterScopes(execution: Execution): void {
    const { api, match, access } = execution
    const innermost = (match?.operation ?? api)?.id ?? ''
    const key = access.product ? `${innermost} ${access.product.name}` : innermost
    const scopes =
      this.scopes.get(key) ?? scopesOf(this.host.service.id, api?.id, access.product?.id, match?.operation.id)
    this.scopes.set(key, scopes)
    execution.scopes = scopes
  }
}

export function apiManagement(gateway: Gateway, network: Network): Serve {
  const { cloud } = network.engine
  const service = cloud.get(gateway.id.key) as ApiManagement
  const compiled = new ApiGateway({
    service,
    cloud,
    network,
    memory: cloud.memoryOf(gateway.id.key, 'policies', () => new Memory()),
  })
  return (call: Call, journey: Journey): Promise<Reply> => compiled.serve(call, journey)
}
