import type { AvailabilityAnswers, RouteCall, Service } from '../../arm/door.ts'
import { displayRegion, regions, WorldwideNames } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import { fieldOf } from '../../common/json.ts'
import { isHostLabel } from './apps/rules.ts'
import { invalidValue } from './errors.ts'

const WEB = '/subscriptions/{subscription}/providers/Microsoft.Web'

const ANSWERS: AvailabilityAnswers = {
  Available: (): object => ({ nameAvailable: true, reason: '', message: '' }),
  Invalid: (): object => ({
    nameAvailable: false,
    reason: 'Invalid',
    message:
      'Site names only allow alphanumeric characters and hyphens, cannot start or end in a hyphen, and must be less than 64 chars.',
  }),
  AlreadyExists: (name: string): object => ({
    nameAvailable: false,
    reason: 'AlreadyExists',
    message: `Hostname '${name}' already exists. Please select a different name.`,
  }),
}

/** The request says which names it asks about, and whether it gives a whole host name. */
function checkName(call: RouteCall): Answer {
  const [name, type, isFqdn] = ['name', 'type', 'isFqdn'].map((field) => fieldOf(call.request.json(), field))
  if (typeof name !== 'string' || !name) throw invalidValue('name')
  const isEnvironment = /hostingEnvironment/i.test(String(type))
  if (!isEnvironment && !/site|slot/i.test(String(type))) throw invalidValue('type')
  const [label = ''] = isFqdn ? name.split('.') : [name]
  const key = isEnvironment ? `web-environment:${label}` : `host:${isFqdn ? name : `${name}.azurewebsites.net`}`
  const space = new WorldwideNames({ keyOf: (): string => key, isValid: (): boolean => isHostLabel(label) })
  return space.check(ANSWERS, () => name)(call)
}

function listRegions({ params }: RouteCall): Answer {
  const value = regions().map((region) => {
    const name = displayRegion(region.name)
    const id = `/subscriptions/${params.subscription}/providers/Microsoft.Web/geoRegions/${name}`
    return { id, name, type: 'Microsoft.Web/geoRegions', properties: { name, displayName: name } }
  })
  return ok({ value })
}

export const names: Service = {
  routes: {
    [`POST ${WEB}/checkNameAvailability`]: checkName,
    [`POST ${WEB}/locations/{location}/checkNameAvailability`]: checkName,
    [`GET ${WEB}/geoRegions`]: listRegions,
  },
}
