// `GET reports/byApi` and its kin, from the calls that the gateway has served.
import type { Call, Cloud, Handler, Resource } from '../../../arm/door.ts'
import { displayRegion, pageAnswer } from '../../../arm/door.ts'
import type { Answer } from '../../../common/http.ts'
import { textAt } from '../../../common/json.ts'
import { MultiMap } from '../../../common/multi-map.ts'
import { isIn, parentOf, relativeId } from '../scope.ts'
import { callsOf, type ServedCall } from './calls.ts'
import { filterOf, inAskedOrder, intervalOf } from './query.ts'

type IdField = 'apiId' | 'operationId' | 'productId' | 'subscriptionId' | 'userId'
/** The fields that say what a row is about. Its IDs start below the service. */
type Heading = Partial<Record<IdField | 'name', string | undefined>>
type Rows = (calls: readonly ServedCall[], cloud: Cloud, serviceId: string) => object[]

/** The user that Azure has for calls without one. */
const ANONYMOUS = { name: 'Anonymous', userId: '/users/54c800b332965a0035030000' }

function outcomeOf({ responseCode: status }: ServedCall): string {
  if (status <= 301 || status === 304 || status === 307) return 'Success'
  if (status === 401 || status === 403 || status === 429) return 'Blocked'
  return status === 400 || (status >= 500 && status < 600) ? 'Failed' : 'Other'
}

function sumOf(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0)
}

function timesOf(calls: readonly ServedCall[], field: 'apiTime' | 'serviceTime'): object {
  const times = calls.flatMap((call) => call[field] ?? []).sort((first, second) => first - second)
  return {
    [`${field}Avg`]: sumOf(times) / (times.length || 1),
    [`${field}Min`]: times[0] ?? 0,
    [`${field}Max`]: times.at(-1) ?? 0,
  }
}

function totalsOf(calls: readonly ServedCall[]): object {
  const counts = ['Success', 'Blocked', 'Failed', 'Other'].map((outcome) => [
    `callCount${outcome}`,
    calls.filter((call) => outcomeOf(call) === outcome).length,
  ])
  return {
    ...Object.fromEntries(counts),
    callCountTotal: calls.length,
    bandwidth: sumOf(calls.map(({ requestSize, responseSize }) => requestSize + responseSize)),
    cacheHitCount: calls.filter(({ cache }) => cache === 'hit').length,
    cacheMissCount: calls.filter(({ cache }) => cache === 'miss').length,
    ...timesOf(calls, 'apiTime'),
    ...timesOf(calls, 'serviceTime'),
  }
}

function shortId(id: string | undefined): string | undefined {
  return id ? relativeId(id) : undefined
}

/** A row for each entity, also for one that has had no call. */
function byEntity(field: IdField, headingsOf: (cloud: Cloud, serviceId: string) => Heading[]): Rows {
  return (calls: readonly ServedCall[], cloud: Cloud, serviceId: string): object[] => {
    const byId = new MultiMap<ServedCall>()
    for (const call of calls) byId.add((shortId(call[field]) ?? ANONYMOUS.userId).toLowerCase(), call)
    const { fits } = filterOf(cloud)
    return headingsOf(cloud, serviceId)
      .filter((heading) => fits(heading, false))
      .map((heading) => ({ ...heading, ...totalsOf([...byId.get(heading[field]?.toLowerCase() ?? '')]) }))
  }
}

function headingOf(field: IdField, { id, properties }: Resource): Heading {
  return { name: textAt(properties, 'displayName'), [field]: relativeId(id) }
}

function operationHeadings(cloud: Cloud, serviceId: string): Heading[] {
  const operations = cloud.children(serviceId, 'apis').flatMap(({ id }) => cloud.children(id, 'operations'))
  return operations.map((one) => ({ ...headingOf('operationId', one), apiId: relativeId(parentOf(one.id).id) }))
}

function subscriptionHeading(subscription: Resource): Heading {
  const [scope, owner] = [textAt(subscription, 'properties.scope'), textAt(subscription, 'properties.ownerId')]
  const productId = isIn('products', scope) ? relativeId(scope) : undefined
  return { ...headingOf('subscriptionId', subscription), userId: shortId(owner), productId }
}

function userHeading({ id, properties }: Resource): Heading {
  return { name: `${textAt(properties, 'firstName')} ${textAt(properties, 'lastName')}`.trim(), userId: relativeId(id) }
}

function byTime(calls: readonly ServedCall[], cloud: Cloud): object[] {
  const { interval, intervalMs } = intervalOf(cloud)
  const startOf = ({ timeMs }: ServedCall): string => new Date(timeMs - (timeMs % intervalMs)).toISOString()
  const byStart = new MultiMap<ServedCall>()
  for (const call of calls) byStart.add(startOf(call), call)
  return [...new Set(calls.map(startOf))].sort().map((start) => ({
    timestamp: start.replace('.000', ''),
    interval,
    ...totalsOf([...byStart.get(start)]),
  }))
}

function requestRow({ timeMs, ...call }: ServedCall): object {
  return {
    ...call,
    apiId: shortId(call.apiId),
    operationId: shortId(call.operationId),
    productId: shortId(call.productId),
    subscriptionId: shortId(call.subscriptionId),
    userId: shortId(call.userId),
    timestamp: new Date(timeMs).toISOString(),
  }
}

const REPORTS: Readonly<Record<string, Rows>> = {
  byApi: byEntity('apiId', (cloud, id) => cloud.children(id, 'apis').map((api) => headingOf('apiId', api))),
  byOperation: byEntity('operationId', operationHeadings),
  byProduct: byEntity('productId', (cloud, id) =>
    cloud.children(id, 'products').map((one) => headingOf('productId', one)),
  ),
  bySubscription: byEntity('subscriptionId', (cloud, id) =>
    cloud.children(id, 'subscriptions').map(subscriptionHeading),
  ),
  byUser: byEntity('userId', (cloud, id) => [...cloud.children(id, 'users').map(userHeading), ANONYMOUS]),
  // Callers here have no country.
  byGeo: (calls: readonly ServedCall[]): object[] => (calls.length > 0 ? [totalsOf(calls)] : []),
  byTime,
  byRequest: (calls: readonly ServedCall[]): object[] => calls.map(requestRow),
}

function report(rowsOf: Rows): Handler<Call<unknown>> {
  return ({ cloud, request, id, resource }: Call<unknown>): Answer => {
    const { holdsAt, fits } = filterOf(cloud)
    const apiRegion = displayRegion(resource.location ?? '')
    const calls = callsOf(cloud, id.key)
      .entries()
      .map((call) => ({ ...call, apiRegion }))
      .filter((call) => holdsAt(call.timeMs) && fits(call, true))
    const rows = inAskedOrder(cloud, rowsOf(calls, cloud, id.id))
    return pageAnswer(request, rows, (row) => row, cloud.type(id.type).conventions)
  }
}

export const reportActions = Object.fromEntries(
  Object.entries(REPORTS).map(([name, rows]) => [`GET reports/${name}`, report(rows)]),
)
