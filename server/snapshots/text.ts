import { requireRoomToParse } from '../common/json-room.ts'
import { jsonExcess } from '../common/text-limits.ts'
import { UserError } from '../common/user-error.ts'
import { MAX_SNAPSHOT_DEPTH } from './format.ts'

/** Far above what the largest export holds. More would keep even a large heap busy for long. */
const MAX_VALUES = 20_000_000

/** Throws a `UserError` that begins with `subject`, for JSON text that must not be parsed. */
export function checkSnapshotText(bytes: Buffer, subject: string): void {
  const excess = jsonExcess(bytes, MAX_SNAPSHOT_DEPTH, MAX_VALUES)
  if (excess) throw new UserError(`${subject} ${excess}.`)
  requireRoomToParse(bytes, subject)
}
