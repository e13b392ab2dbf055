import type { Cloud } from '../../arm/cloud.ts'
import type { RandomSource } from '../../common/random-source.ts'
import type { Call } from './messages.ts'

/** For the request IDs and other values that a gateway makes up for a call. */
export function randomFor(cloud: Cloud, { hostname }: Call): RandomSource {
  return cloud.randomAbout(`call ${hostname}`)
}
