import { BEFORE_ALL_RETIREMENTS, Calendar } from '../arm/calendar.ts'
import type { Cloud } from '../arm/cloud.ts'
import { conform } from '../arm/conform.ts'
import { EngineCloud } from '../arm/engine-cloud.ts'
import { ArmError, invalidContent, wholeMessage } from '../arm/errors.ts'
import { idOf } from '../arm/ids.ts'
import { RANDOMNESS_TABLE } from '../arm/randomness.ts'
import { RESOURCES_TABLE, type ResourceRecord } from '../arm/records.ts'
import { isValidRow } from '../arm/row-checks.ts'
import type { Resource } from '../arm/service.ts'
import { cloneJson, type Json, type JsonObject } from '../common/json.ts'
import { requireRoomToCopy } from '../common/json-room.ts'
import { UserError } from '../common/user-error.ts'
import type { Engine } from '../engine/engine.ts'
import { SettingError } from '../scenario-engine/settings.ts'
import {
  checkSnapshot,
  MAX_SNAPSHOT_DEPTH,
  SNAPSHOT_FORMAT,
  SNAPSHOT_VERSION,
  type Snapshot,
  type SnapshotEntry,
} from './format.ts'
import { intoSubscription, partOf, withinSubscription } from './scope.ts'

/** These have fields of their own in a snapshot, or belong to one emulator. */
const TABLES_LEFT_OUT = [RESOURCES_TABLE, 'clock', RANDOMNESS_TABLE]

export function exportSnapshot(engine: Engine, subscription?: string): Snapshot {
  const { store, records } = engine.cloud.core
  const resources = [...records.table.entries()]
    .sort(([, first], [, second]) => first.position - second.position)
    .map(([, { resource, hidden, version }]) => ({ resource, hidden, version }) as SnapshotEntry)
  const tables = [...store.capture()]
    .filter(([name, rows]) => rows.size > 0 && !TABLES_LEFT_OUT.includes(name))
    .map(([name, rows]) => [name, Object.fromEntries(rows) as Record<string, Json>])
  const whole: Snapshot = {
    format: SNAPSHOT_FORMAT,
    version: SNAPSHOT_VERSION,
    advancedSeconds: engine.clock.advancedMs / 1000,
    resources,
    tables: Object.fromEntries(tables),
  }
  return cloneJson(subscription ? partOf(whole, subscription) : whole)
}

function storeRows({ cloud }: Engine, { resources = [], tables = {} }: Snapshot): void {
  const { store, records } = cloud.core
  for (const { resource, hidden, version } of resources) {
    const record: ResourceRecord = { resource: resource as Resource, hidden, version, position: records.nextPosition() }
    records.table.set(resource.id.toLowerCase(), record)
  }
  for (const [name, rows] of Object.entries(tables)) {
    if (TABLES_LEFT_OUT.includes(name))
      throw new SettingError(['tables', name], `A snapshot has no table named ${name}.`)
    for (const key in rows) {
      const value = rows[key]
      if (!isValidRow(name, key, value))
        throw new SettingError(
          ['tables', name, key],
          `The snapshot's row ${key} of ${name} is not as Fauxzure stores it.`,
        )
      store.table(name).set(key, value)
    }
  }
}

/** Stored rows pass no service's checks, so a spare engine reads them first, and one that was edited badly harms nothing. */
function rehearse(engine: Engine, snapshot: Snapshot): void {
  if (!snapshot.resources?.length && !snapshot.tables) return
  const spare = engine.spare({
    onFault(error: unknown): never {
      throw error
    },
  })
  let subject = 'its content'
  try {
    spare.cloud.transaction(() => storeRows(spare, snapshot))
    spare.cloud.core.operations.settleDue(spare.cloud)
    for (const { resource } of snapshot.resources ?? []) {
      subject = resource.id
      requireRoomToCopy(resource, 'The snapshot', MAX_SNAPSHOT_DEPTH)
      spare.cloud.view(resource.id)
    }
  } catch (error) {
    if (error instanceof UserError) throw error
    throw new UserError(
      `The snapshot cannot be restored: ${subject} is not as Fauxzure stores it (${(error as Error).message}).`,
    )
  } finally {
    void spare.close()
  }
}

/** `cloud.put` for a body from a user's file, whose types nothing has checked. */
export function putGiven(cloud: Cloud, id: string, body: JsonObject): void {
  const { type, name } = idOf(id)
  try {
    cloud.put(id, conform(body, cloud.type(type), name, 'GET'))
  } catch (error) {
    if (!(error instanceof TypeError)) throw error
    throw invalidContent(`A field is not as Azure gives it: ${error.message}`)
  }
}

/** They stand for what exists already, which no retirement stops. */
function createResources({ cloud: { core } }: Engine, { create = [] }: Snapshot): void {
  const cloud = new EngineCloud({ ...core, calendar: new Calendar(core.clock, BEFORE_ALL_RETIREMENTS) })
  for (const [index, { id, ...body }] of create.entries()) {
    try {
      putGiven(cloud, id, body)
    } catch (error) {
      if (!(error instanceof ArmError)) throw error
      throw new SettingError(['create', index], `Azure would refuse ${id}: ${error.code}: ${wholeMessage(error)}`)
    }
  }
}

/** Tells apart snapshots that may hold different generated values. It leaves out times, which no seed fixes. */
function fingerprintOf({ resources = [], tables = {} }: Snapshot): string {
  const marks = [...resources.map(({ version }) => version), ...Object.values(tables).flatMap(Object.keys)]
  return marks.sort().join()
}

export interface ImportOptions {
  /** Touches this subscription alone. A snapshot of one other subscription is moved into it. */
  subscription?: string | undefined
  /** Keeps what exists. By default the snapshot replaces it. */
  add?: boolean | undefined
}

/** All of it is imported, or none: a mistake throws a `UserError` and changes nothing. */
export async function importSnapshot(
  engine: Engine,
  given: unknown,
  { subscription, add }: ImportOptions = {},
): Promise<void> {
  const checked = checkSnapshot(given)
  requireRoomToCopy(checked, 'The snapshot', MAX_SNAPSHOT_DEPTH)
  const snapshot = subscription ? intoSubscription(checked, subscription) : cloneJson(checked)
  const { store, randomness } = engine.cloud.core
  rehearse(engine, snapshot)
  store.transaction(() => {
    const isInScope = withinSubscription(subscription)
    if (!add) store.restore(new Map(), isInScope)
    randomness.beginSeries(fingerprintOf(snapshot))
    storeRows(engine, snapshot)
    createResources(engine, snapshot)
    if (!add && !subscription) engine.advanceClock((snapshot.advancedSeconds ?? 0) * 1000 - engine.clock.advancedMs)
  })
  await store.flush()
}
