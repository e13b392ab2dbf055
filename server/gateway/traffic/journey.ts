import { setMaxListeners } from 'node:events'
import { MASK } from '../../common/secrets.ts'
import { Budget } from '../csharp/budget.ts'
import type { Gateway } from '../routing/kinds.ts'

/** Shared, since a new error for each journey would record a stack. */
const ENDED = new Error('The caller is gone or served.')
const MAX_TRACE_LINES = 200
const MAX_LINE_LENGTH = 500
/** Masking anything shorter would garble the trace and hide nothing. */
const SHORTEST_SECRET = 4
const TOKEN_OR_KEY =
  /\beyJ[\w.-]{20,}|(?<=[?&][\w.-]{0,40}(?:token|key|secret|sig|auth|jwt|password)[\w.-]{0,40}=)[^&\s]+/gi

/** One caller's request, through all the gateways that it meets. */
export class Journey {
  aborted = false
  /** The gateways that the request is inside, outermost first. */
  readonly gateways: Gateway[] = []
  /** What Azure would have applied to it, and Fauxzure did not. */
  readonly notModelled: string[] = []
  readonly budget = new Budget()
  private readonly lines: string[] = []
  private readonly secrets = new Set<string>()
  private controller: AbortController | undefined

  constructor(readonly isFromLoopback: boolean) {}

  /** Aborts when the caller is gone or served. It is made on first use, since most journeys reach no real server. */
  get signal(): AbortSignal {
    if (this.aborted) return AbortSignal.abort(ENDED)
    if (!this.controller) {
      this.controller = new AbortController()
      setMaxListeners(0, this.controller.signal)
    }
    return this.controller.signal
  }

  end(): void {
    this.aborted = true
    this.controller?.abort(ENDED)
  }

  note(line: string): void {
    if (this.lines.length < MAX_TRACE_LINES) this.lines.push(line)
    else this.lines.splice(-2, 2, '…', line)
  }

  noteNotModelled(what: string): void {
    if (this.notModelled.includes(what)) return
    this.notModelled.push(what)
    this.note(`not applied: ${what}`)
  }

  /** Keeps a value out of the trace and the logged URL, wherever it turns up. */
  conceal(secret: string | undefined): void {
    if (secret === undefined || secret.length < SHORTEST_SECRET) return
    this.secrets.add(secret).add(encodeURIComponent(secret.toWellFormed()))
  }

  mask(text: string): string {
    let masked = text
    for (const secret of this.secrets) masked = masked.replaceAll(secret, MASK)
    return masked.includes('=') || masked.includes('eyJ') ? masked.replace(TOKEN_OR_KEY, MASK) : masked
  }

  trace(): string[] {
    return this.lines.map((line) => this.mask(line).slice(0, MAX_LINE_LENGTH))
  }
}
