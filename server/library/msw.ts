import { http, type RequestHandler } from 'msw'
import { authorityOf } from '../edge/backends.ts'
import { isAzureHost } from '../edge/hosts.ts'
import type { Emulator } from '../emulator/types.ts'

/**
 * msw handlers that send every call for one of Azure's hosts to an emulator, and leave all others alone.
 * @example setupServer(...azureHandlers(await startEmulator())).listen()
 */
export function azureHandlers(emulator: Pick<Emulator, 'fetch'>): RequestHandler[] {
  return [
    http.all(
      ({ request }) => isAzureHost(authorityOf(new URL(request.url))?.hostname ?? ''),
      ({ request }) => emulator.fetch(request.clone()).catch(() => Response.error()),
    ),
  ]
}
