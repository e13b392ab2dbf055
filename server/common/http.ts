/** A request with no socket behind it. */
export interface HttpRequest {
  readonly method: string
  /** The scheme and host that the client called, which links in answers repeat: `https://management.azure.com`. */
  readonly origin: string
  /** The path and query, as sent. */
  readonly url: string
  /** With lower-cased names. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  readonly body?: Buffer | undefined
}

export interface Answer {
  status: number
  /** With lower-cased names. */
  headers: Record<string, string>
  /** A string or a Buffer is sent as it is. Anything else is sent as JSON. */
  body?: unknown
  /** Close the connection instead of answering. */
  drop?: boolean
}

/** The text of an answer's body, if that is to be sent as JSON. */
export function jsonText({ body }: Answer): string | undefined {
  return body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? undefined : JSON.stringify(body)
}

export function answer(status: number, body?: unknown, headers: Record<string, string> = {}): Answer {
  return { status, headers, body }
}

export function ok(body?: unknown, headers?: Record<string, string>): Answer {
  return answer(200, body, headers)
}

/** Escapes what a header cannot carry, so that users' names stay text. */
export function headerText(text: string): string {
  return text.replace(/[^\x20-\x7e]+/g, (run) => Buffer.from(run).toString('hex').replace(/../g, '%$&'))
}
