import { type Answer, ok } from '../../common/http.ts'
import type { Cloud } from '../cloud.ts'
import type { Resource, RouteCall } from '../service.ts'

/** Azure's words for the `reason` of most answers. */
export type Availability = 'Available' | 'Invalid' | 'AlreadyExists'

/** The body of each answer of a service's check. It is asked only for those that can come about. */
export type AvailabilityAnswers = Readonly<Partial<Record<Availability, (name: string) => object>>>

interface NameSpace {
  /** The lookup key of a resource that has the name. */
  keyOf(name: string): string
  isValid?(name: string): boolean
  /** Where the key is shared, as a host name is: whether a resource that has it holds the name. */
  counts?(holder: Resource<unknown>): boolean
  /** For a name that something other than a resource holds, such as a soft-deleted one. */
  isReserved?(cloud: Cloud, name: string): boolean
}

/** Names of which all of Azure has each once. A type claims its own with a `worldwideName` constraint, or in `lookupKeys`. */
export class WorldwideNames {
  constructor(private readonly space: NameSpace) {}

  keyOf(name: string): string {
    return this.space.keyOf(name)
  }

  holdersOf(cloud: Cloud, name: string): Resource<unknown>[] {
    return cloud.lookup(this.keyOf(name)).filter((holder) => this.space.counts?.(holder) ?? true)
  }

  availabilityOf(cloud: Cloud, name: string): Availability {
    if (this.space.isValid?.(name) === false) return 'Invalid'
    return this.holdersOf(cloud, name).length > 0 || this.space.isReserved?.(cloud, name)
      ? 'AlreadyExists'
      : 'Available'
  }

  /** The handler of a service's `checkNameAvailability`. By default the name is in the body's `name`. */
  check(answers: AvailabilityAnswers, nameIn = bodyName): (call: RouteCall) => Answer {
    return (call): Answer => {
      const name = nameIn(call)
      const availability = this.availabilityOf(call.cloud, name)
      return ok(answers[availability]?.(name) ?? usualAnswer(availability))
    }
  }
}

function bodyName({ request }: RouteCall): string {
  return String(request.json().name ?? '')
}

function usualAnswer(availability: Availability): object {
  return availability === 'Available' ? { nameAvailable: true } : { nameAvailable: false, reason: availability }
}
