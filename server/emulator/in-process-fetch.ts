import inject, { type InjectOptions } from 'light-my-request'
import { endToEndHeaders } from '../edge/forwarding.ts'
import type { PortHandlers } from '../edge/port.ts'

const BODILESS_STATUSES = [204, 205, 304]

/** Routes a request as if it had come to the port by its host's name. A dropped connection rejects, as in `fetch`. */
export async function fetchInProcess(router: PortHandlers, request: Request): Promise<Response> {
  const { protocol, host, pathname, search } = new URL(request.url)
  const connection = { isFromLoopback: true, isEncrypted: protocol === 'https:' }
  const payload = Buffer.from(await request.arrayBuffer())
  const answer = await inject((incoming, outgoing) => router.onRequest(incoming, outgoing, connection), {
    method: request.method as InjectOptions['method'],
    url: pathname + search,
    headers: { ...endToEndHeaders(Object.fromEntries(request.headers)), host },
    ...(payload.length > 0 && { payload }),
    validate: false,
  }).catch((cause: unknown) => {
    throw new TypeError('fetch failed', { cause })
  })
  const headers = Object.entries(endToEndHeaders(answer.headers as Record<string, string | string[]>)).flatMap(
    ([name, values]) => [values].flat().map((value): [string, string] => [name, String(value)]),
  )
  return new Response(BODILESS_STATUSES.includes(answer.statusCode) ? null : answer.rawPayload, {
    status: answer.statusCode,
    headers,
  })
}
