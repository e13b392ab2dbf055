// The current revision of an API is stored as `apis/x`, and every other as `apis/x;rev=N`.
import { type Cloud, same } from '../../../arm/door.ts'

const API_WITH_REVISION =
  /^(.*\/Microsoft\.ApiManagement\/service\/[^/]+(?:\/workspaces\/[^/]+)?)(\/(?:products|gateways)\/[^/]+)?(\/apis\/[^/;]+)(?:;rev=([^/;]+))+(\/.*)?$/i
/** Children that belong to the API as a whole, and not to one revision. */
const SHARED_CHILDREN = 'releases|revisions|products|issues'

export const REVISION_CHILD = new RegExp(`^/(?!(${SHARED_CHILDREN})(/|$))`, 'i')

/** A client that escapes a path twice leaves `%3Brev%3D` in it, which is no part of a name. */
function matchRevision(path: string): RegExpExecArray | null {
  return /[;%]/.test(path) ? API_WITH_REVISION.exec(path.replace(/%3Brev%3D/i, ';rev=')) : null
}

/** The ID of an API's current revision, from that of any. */
export function currentIdOf(apiId: string): string {
  return apiId.replace(/;rev=[^/]*$/i, '')
}

/** The revision that a path names, if it does. */
export function revisionIn(path: string): string | undefined {
  return matchRevision(path)?.[4]
}

/** The stored path for one with `;rev=`. The first revision of a new API becomes its current one. */
export function resolveRevision(path: string, cloud: Cloud): string {
  const match = matchRevision(path)
  if (!match) return path
  const [, container = '', holder = '', api = '', revision, below = ''] = match
  const current = cloud.get<{ apiRevision?: string }>(`${container}${api}`.replace(/\/+/g, '/'))
  const isShared = holder !== '' || (below !== '' && !REVISION_CHILD.test(below))
  const isCurrent = !current || same(current.properties.apiRevision, revision)
  return `${container}${holder}${api}${isShared || isCurrent ? '' : `;rev=${revision}`}${below}`
}
