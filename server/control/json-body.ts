import type { FastifyRequest } from 'fastify'
import secureJson from 'secure-json-parse'
import { isNestedDeeperThan } from '../common/json.ts'
import { UserError } from '../common/user-error.ts'
import { MAX_SNAPSHOT_DEPTH } from '../snapshots/format.ts'
import { checkSnapshotText } from '../snapshots/text.ts'

/** Every body is JSON, whatever its content type, since `curl -d` calls it a form. */
export async function parseJsonBody(_request: FastifyRequest, bytes: Buffer): Promise<unknown> {
  if (bytes.length === 0) return undefined
  checkSnapshotText(bytes, 'The body')
  let body: unknown
  try {
    body = secureJson.parse(bytes)
  } catch {
    throw new UserError('The body is not valid JSON in UTF-8.')
  }
  if (isNestedDeeperThan(body, MAX_SNAPSHOT_DEPTH))
    throw new UserError(`The body is nested more than ${MAX_SNAPSHOT_DEPTH} deep.`)
  return body
}
