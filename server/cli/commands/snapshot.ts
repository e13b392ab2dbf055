import { existsSync, lstatSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { STATE_FILE } from '../../arm/store/state-folder.ts'
import { count } from '../../check/words.ts'
import { UserError } from '../../common/user-error.ts'
import { controlClient, ownSubscriptionQuery } from '../../control/client.ts'
import { fixtureNames, readSnapshot } from '../../snapshots/files.ts'
import type { Snapshot } from '../../snapshots/format.ts'
import { writeText } from '../../system/files.ts'
import { table } from '../../system/table.ts'
import { serverUrl } from '../../wrapper/child-environment.ts'

interface Flags {
  url?: string
  state?: string
}

/** Calls the running server or, with `--state`, an emulator started on that folder for this one call. */
async function callSnapshotRoute({ url, state }: Flags, method: string, body?: string): Promise<string> {
  const own =
    state === undefined ? undefined : await (await import('../../emulator/start.ts')).startEmulator({ stateDir: state })
  try {
    return await controlClient(own?.url ?? serverUrl(url)).text(method, `/snapshot${ownSubscriptionQuery()}`, body)
  } finally {
    await own?.close()
  }
}

export async function exportTo(file: string | undefined, flags: Flags): Promise<void> {
  if (flags.state !== undefined && !existsSync(join(flags.state, STATE_FILE))) {
    throw new UserError(`There is no state in "${flags.state}".`)
  }
  const snapshot = await callSnapshotRoute(flags, 'GET')
  if (!file) process.stdout.write(snapshot)
  // A link or a device, such as /dev/stdout, is written to and not replaced.
  else if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false)
    writeFileSync(file, snapshot, { mode: 0o600 })
  else writeText(file, snapshot)
}

export async function importFrom(source: string, method: 'PUT' | 'POST', flags: Flags): Promise<void> {
  const { resources } = JSON.parse(await callSnapshotRoute(flags, method, JSON.stringify(readSnapshot(source))))
  console.log(`The emulator now holds ${count(resources, 'resource')}.`)
}

export function listFixtures(): void {
  console.log(
    table(fixtureNames().map((name) => [name, (readSnapshot(name) as Snapshot).description ?? ''])).join('\n'),
  )
}
