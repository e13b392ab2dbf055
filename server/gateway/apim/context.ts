// The variable `context` of policy expressions.
import { STATUS_CODES } from 'node:http'
import { lastSegment } from '../../arm/ids.ts'
import { displayRegion } from '../../arm/regions.ts'
import type { Resource } from '../../arm/service.ts'
import { valueAt } from '../../common/json.ts'
import { currentIdOf } from '../../services/apim/apis/revision-ids.ts'
import { budget } from '../csharp/budget.ts'
import { cast } from '../csharp/cast.ts'
import { defaultOf } from '../csharp/conversions.ts'
import { DICTIONARY, Dictionary, dictionaryType } from '../csharp/types/collections.ts'
import { multiValued } from '../csharp/types/credentials.ts'
import { dateAt, TIME_SPAN } from '../csharp/types/dates.ts'
import { GUID } from '../csharp/types/encodings.ts'
import { parseJson } from '../csharp/types/json.ts'
import { type Member, type Members, Type, typeNameOf, type Value } from '../csharp/values.ts'
import { unsupported } from '../traffic/failures.ts'
import {
  type Headers,
  headerValues,
  type Message,
  type Reply,
  setBody,
  unescapeUrl,
  withQuery,
} from '../traffic/messages.ts'
import type { PolicyError } from './errors.ts'
import type { Execution } from './execution.ts'
import { type Address, addressAt, addressOf, urlOf } from './forwarding.ts'
import { decodeQueryPart, queryPairs, queryValues } from './query.ts'

const URL_TYPE = new Type<Address>(
  'IUrl',
  {
    Scheme: ({ scheme }): Value => scheme,
    Host: ({ hostname }): Value => hostname,
    Port: ({ port }): Value => port,
    Path: ({ path }): Value => path,
    QueryString: ({ query }): Value => withQuery('', query),
    Query: ({ query }): Value =>
      multiValued(
        () => [...new Set(queryPairs(query).map(([name]) => decodeQueryPart(name)))],
        (name) => {
          budget().spend(query.length / 4)
          return queryValues(query, name)
        },
      ),
  },
  { text: urlOf },
)

const headersOf = (headers: Headers): Value =>
  multiValued(
    () => Object.keys(headers),
    (name) => headerValues(headers, name),
  )

const BODY = new Type<Message>('IMessageBody', {
  'As(0-1)'(message, args): Value {
    const { body } = message
    const type = args.typeArgument ?? ''
    if (!Buffer.isBuffer(body) || !/^(String|Byte\[\]|J(Object|Array|Token))$/.test(type))
      throw unsupported(`Body.As<${type}>() at this place in a policy`)
    // As in Azure, reading a body takes it away unless it is preserved.
    if (!args.flag(0)) setBody(message, undefined)
    budget().spendOnText(body.length)
    if (type === 'Byte[]') return body
    return type === 'String' ? body.toString() : parseJson(body.toString(), type)
  },
})

/** A request that was streamed to the back end has no body left. */
const bodyOf = (message: Message): Value =>
  message.body && (Buffer.isBuffer(message.body) || !message.body.readableDidRead) ? BODY.of(message) : null

export const RESPONSE = new Type<Reply>('IResponse', {
  StatusCode: ({ status }): Value => status,
  StatusReason: ({ status, reason }): Value | undefined => reason ?? STATUS_CODES[status],
  Headers: ({ headers }): Value => headersOf(headers),
  Body: bodyOf,
})

const REQUEST = new Type<Execution>('IRequest', {
  Method: ({ request }): Value => request.method,
  IpAddress: ({ request }): Value => request.clientIp,
  Headers: ({ request }): Value => headersOf(request.headers),
  Body: ({ request }): Value => bodyOf(request),
  HasBody: ({ request }): Value => request.body !== undefined,
  Certificate: (): Value => null,
  OriginalUrl: ({ original }): Value => URL_TYPE.of(original),
  Url: ({ baseUrl, request }): Value => URL_TYPE.of(addressOf(baseUrl, request) ?? request),
  MatchedParameters({ match }): Value {
    const parameters = new Dictionary((name) => name.toLowerCase())
    for (const [name, value] of match?.parameters ?? []) parameters.set(name, unescapeUrl(value))
    return DICTIONARY.of(parameters)
  },
})

const VARIABLES = dictionaryType<Dictionary>({
  'GetValueOrDefault(1-2)'(variables, args): Value {
    const value = variables.get(args.text(0))
    const type = args.typeArgument ?? (args.any(1) === null ? 'Object' : typeNameOf(args.any(1)))
    if (value === undefined) return args.count > 1 ? args.any(1) : defaultOf(type)
    return cast(value, type)
  },
})

/** `fields` are those of the entity's `properties`, by the name that expressions have for them. */
function entity(
  name: string,
  fields: Record<string, string>,
  more: Members<Resource<unknown>> = {},
): (resource: Resource<unknown> | undefined) => Value {
  const read =
    (field: string): Member<Resource<unknown>> =>
    (resource: Resource<unknown>): Value =>
      (valueAt(resource.properties, field) ?? null) as Value
  const members = Object.fromEntries(Object.entries(fields).map(([member, field]) => [member, read(field)]))
  const type = new Type<Resource<unknown>>(name, {
    Id: ({ id }): Value => lastSegment(currentIdOf(id)),
    ...members,
    ...more,
  })
  return (resource: Resource<unknown> | undefined): Value => (resource ? type.of(resource) : null)
}

const api = entity(
  'IApi',
  { Name: 'displayName', Revision: 'apiRevision', Version: 'apiVersion' },
  {
    Path: (resource) => `/${valueAt(resource.properties, 'path') ?? ''}`,
    IsCurrentRevision: (resource) => valueAt(resource.properties, 'isCurrent') === true,
    Protocols: (resource) => [...((valueAt(resource.properties, 'protocols') ?? []) as string[])],
    ServiceUrl(resource): Value {
      const address = addressAt(String(valueAt(resource.properties, 'serviceUrl')))
      return address ? URL_TYPE.of(address) : null
    },
  },
)
const operation = entity('IOperation', { Name: 'displayName', Method: 'method', UrlTemplate: 'urlTemplate' })
const product = entity('IProduct', { Name: 'displayName', SubscriptionRequired: 'subscriptionRequired' })
const user = entity('IUser', { Email: 'email', FirstName: 'firstName', LastName: 'lastName', Note: 'note' })
const subscription = entity('ISubscription', {
  Name: 'displayName',
  Key: 'key',
  PrimaryKey: 'primaryKey',
  SecondaryKey: 'secondaryKey',
})

const DEPLOYMENT = new Type<Execution>('IDeployment', {
  ServiceName: ({ host }): Value => `${host.service.name}.azure-api.net`,
  ServiceId: ({ host }): Value => host.service.name,
  Region: ({ host }): Value => displayRegion(host.service.location ?? ''),
  GatewayId: (): Value => 'managed',
})

const LAST_ERROR = new Type<PolicyError>('ILastError', {
  Source: ({ extras, place }): Value | undefined => extras.source ?? place?.name,
  Reason: ({ reason }): Value => reason,
  Message: ({ message }): Value => message,
  Scope: ({ place }): Value | undefined => place?.scope,
  Section: ({ place }): Value => place?.section ?? 'inbound',
  Path: ({ place }): Value | undefined => place?.path,
  PolicyId: ({ place }): Value | undefined => place?.id,
})

export const CONTEXT = new Type<Execution>('context', {
  Request: (execution): Value => REQUEST.of(execution),
  Response: ({ response }): Value => RESPONSE.of(response),
  Variables: ({ variables }): Value => VARIABLES.of(variables),
  Api: (execution): Value => api(execution.api),
  Operation: ({ match }): Value => operation(match?.operation),
  Product: ({ access }): Value => product(access.product),
  Subscription: ({ access: { subscription: own, key } }): Value =>
    subscription(own && { ...own, properties: { ...own.properties, key } }),
  User: ({ host, access }): Value => user(host.cloud.get(access.subscription?.properties.ownerId)),
  Deployment: (execution): Value => DEPLOYMENT.of(execution),
  LastError: ({ lastError }): Value | undefined => lastError && LAST_ERROR.of(lastError),
  RequestId: ({ requestId }): Value => GUID.of(requestId),
  Timestamp: ({ startedAt }): Value => dateAt(startedAt),
  Elapsed: ({ startedAt, now }): Value => TIME_SPAN.of(now() - startedAt),
  Tracing: (): Value => false,
})
