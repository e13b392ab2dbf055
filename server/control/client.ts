import { once } from 'node:events'
import { Agent, type IncomingMessage, request } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { UserError } from '../common/user-error.ts'

export interface ControlClient {
  /** The server's origin, with the scheme `http`. */
  url: string
  text(method: string, path: string, body?: string): Promise<string>
  json<Result>(method: string, path: string, body?: unknown): Promise<Result>
}

export const defaultPort = 4580

const TIMEOUT_MS = 60_000

function messageOf(body: string): string | undefined {
  try {
    return JSON.parse(body).error.message
  } catch {
    return undefined
  }
}

/**
 * Calls the control API of a running server. Every failure is a `UserError`.
 * @example await controlClient('http://127.0.0.1:4580').json('PUT', '/scenarios/throttling')
 */
export function controlClient(address: string, token: string | undefined = process.env.FAUXZURE_TOKEN): ControlClient {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new UserError(`${JSON.stringify(address)} is not a URL such as http://127.0.0.1:4580.`)
  }
  // The port takes both schemes, and only plain HTTP works before the CA is known.
  const url = `http://${new URL(address).host}`

  async function text(method: string, path: string, body?: string): Promise<string> {
    const headers = {
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body ?? ''),
      ...(token && { authorization: `Bearer ${token}` }),
    }
    // An agent of its own ignores any proxy in the environment.
    const options = { method, headers, agent: new Agent(), signal: AbortSignal.timeout(TIMEOUT_MS) }
    const [response] = (await once(request(`${url}/_fauxzure${path}`, options).end(body), 'response').catch(
      (error: NodeJS.ErrnoException) => {
        throw new UserError(
          `No emulator answers at ${url} (${error.code}). Start one with "fauxzure serve", or correct FAUXZURE_URL.`,
        )
      },
    )) as [IncomingMessage]
    const answer = await readText(response)
    if (Number(response.statusCode) < 300) return answer
    throw new UserError(messageOf(answer) ?? `${url} answered ${response.statusCode}, so it may not be Fauxzure.`)
  }

  return {
    url,
    text,
    async json<Result>(method: string, path: string, body?: unknown): Promise<Result> {
      return JSON.parse((await text(method, path, body === undefined ? undefined : JSON.stringify(body))) || 'null')
    },
  }
}

/** A job that shares a server names a subscription of its own, and its commands then touch no other. */
export function ownSubscriptionQuery(): string {
  const subscription = process.env.FAUXZURE_SUBSCRIPTION_ID
  return subscription ? `?${new URLSearchParams({ subscription })}` : ''
}
