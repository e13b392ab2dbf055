// An engine that takes recorded or mutated requests, and notes each that meets a fault.

import { readdirSync, readFileSync } from 'node:fs'
import { validateHeaderValue } from 'node:http'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { BEFORE_ALL_RETIREMENTS } from '../../server/arm/calendar.ts'
import { isValidRow } from '../../server/arm/row-checks.ts'
import { Clock } from '../../server/common/clock.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'
import { RESOURCE_MANAGER_ORIGIN } from '../../server/engine/engine.ts'
import { packagePath } from '../../server/package-files.ts'

import { GROUP, location } from '../support/azure.ts'

/** Making an RSA key can take many seconds on a busy machine. */
const HANG_MS = 120_000

/** What the provider sent for each stack, by the stack's name. `record.ts` writes these. */
export function recordedStacks(folder = packagePath('test/reliability/requests')) {
  const linesOf = (file) => readFileSync(join(folder, file), 'utf8').trim().split('\n')
  return readdirSync(folder).map((file) => [file.replace('.jsonl', ''), linesOf(file).map((line) => JSON.parse(line))])
}

/** Jumps over every wait. */
class HastyClock extends Clock {
  async nap(milliseconds) {
    this.advance(Math.max(milliseconds, 0))
    await setImmediate()
  }
}

class Target {
  sent = 0
  accepted = 0
  private last: unknown

  /** `faults` gains the first request that met each fault, by where the fault is. */
  constructor(readonly faults = new Map()) {}

  /** With `hasTraffic`, `call` reaches the emulator's gateways and its control API. No backend is mapped, so all echo. */
  async start({ hasTraffic = false, ...given }) {
    const clock = new HastyClock(() => Date.UTC(2027, 0, 1))
    const options = {
      clock,
      date: BEFORE_ALL_RETIREMENTS,
      onFault: (error) => this.note(error),
      onNotice() {},
      ...given,
    }
    this.emulator = hasTraffic
      ? await (await import('../../server/emulator/start.ts')).startEmulator(options)
      : undefined
    this.engine = this.emulator?.engine ?? createEngine(options)
    this.core = this.engine.cloud.core
    this.core.store.onCommit((edits) => this.edits?.push(...edits))
    await this.send({ method: 'PUT', url: `${GROUP}?api-version=2024-05-01`, body: { location } })
    return this
  }

  close() {
    return (this.emulator ?? this.engine).close()
  }

  /** A request through the router, in process. Gives its status, or 0 for a dropped connection. */
  async call(url, init = {}) {
    const answer = await this.emulator.fetch(url, init).catch(() => undefined)
    const text = (await answer?.text()) ?? ''
    this.sent++
    if (text.includes('FauxzureInternalError')) this.note(text.slice(0, 200), { url, ...init, after: this.last })
    return answer?.status ?? 0
  }

  note(error, request = this.last) {
    const places = error.stack?.match(/(server|scenarios)\/[\w/.-]+:\d+/g)?.slice(0, 3) ?? [error]
    const place = places.slice(0, 2).join(' < ')
    if (!this.faults.has(place)) this.faults.set(place, { error: String(error), places, request })
  }

  /** A URL without a host is Resource Manager's. */
  async send(request) {
    const [, origin = RESOURCE_MANAGER_ORIGIN, host, url] = /^(https?:\/\/([^/:]*)[^/]*)?(.*)$/s.exec(request.url)
    const text = typeof request.body === 'string' ? request.body : JSON.stringify(request.body)
    const headers = { authorization: 'Bearer any', ...request.headers }
    const http = { method: request.method, origin, url, headers, body: text ? Buffer.from(text) : undefined }
    const handle = origin === RESOURCE_MANAGER_ORIGIN ? this.engine.handle : this.engine.dataPlaneFor(host)
    if (!handle) return { status: 501, headers: {} }
    this.last = request
    this.sent++
    const started = process.cpuUsage()
    let timer: NodeJS.Timeout | undefined
    const hang = new Promise((resolve) => {
      timer = setTimeout(resolve, HANG_MS, { status: 599, headers: {} })
    })
    const answer = await Promise.race([handle.call(this.engine, http), hang]).finally(() => clearTimeout(timer))
    if (process.cpuUsage(started).user > 2_000_000)
      this.note(`Slow: ${this.engine.requests.list({ limit: 1 })[0].type}`)
    this.judge(answer)
    if (answer.status < 300) this.accepted++
    return answer
  }

  /** Gives what `work` did to the store. */
  async editsOf(work) {
    this.edits = []
    await work()
    const { edits } = this
    this.edits = undefined
    return edits
  }

  /** Runs `work`, reads all that it changed, and takes the changes back. */
  async tryOut(work) {
    const edits = await this.editsOf(work)
    const { store } = this.core
    this.inspect(edits)
    if (edits.length > 0) await this.afterChange?.(edits)
    store.transaction(() => {
      for (const { table, key, before } of edits.reverse()) store.table(table).set(key, before)
    })
  }

  /** What is stored must be readable now, and after a restart. */
  inspect(edits) {
    try {
      for (const { table, key, after } of edits) {
        const reread = after === undefined ? undefined : JSON.parse(JSON.stringify(after))
        if (reread !== undefined && !isValidRow(table, key, reread)) this.note(`A row of ${table} cannot be read back`)
        if (table === 'resources') this.engine.cloud.view(key)
      }
    } catch (error) {
      this.note(error)
    }
  }

  private judge({ status, headers, body }) {
    const isPlanned = status === 501 || headers['x-fauxzure-scenario'] || headers['x-fauxzure-rule']
    if (!(status >= 200 && (status < 500 || isPlanned))) this.note(`${status} ${body?.error?.code}`)
    for (const [name, value] of Object.entries(headers)) {
      try {
        validateHeaderValue(name, value)
      } catch {
        this.note(`The header ${name} cannot be sent`)
      }
    }
  }
}

/** A target that holds the tests' group. */
export const startTarget = (faults = undefined, options = {}) => new Target(faults).start(options)
