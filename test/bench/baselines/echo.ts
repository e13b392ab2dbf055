// The least that a provider accepts as Azure: Fauxzure's own port and sign-in, in front of a map that gives back what was put.

import { answer, ok } from '../../../server/common/http.ts'
import { controlPlaneApp, listenerFor } from '../../../server/edge/azure-apps.ts'
import { loadCertificates } from '../../../server/edge/certificates.ts'
import { openPort } from '../../../server/edge/port.ts'
import { createEngine } from '../../../server/emulator/create-engine.ts'
import { SUBSCRIPTION } from '../../support/azure.ts'

export async function startEcho() {
  const engine = createEngine()
  const providers = (await engine.send('GET', `${SUBSCRIPTION}/providers?api-version=2022-09-01`)).body
  const stored = new Map<string, object>()

  async function handle({ method, origin, url, body }) {
    const [id] = url.split('?')
    const key = id.toLowerCase()
    const polling = { 'azure-asyncoperation': `${origin}/done?api-version=1`, 'retry-after': '0' }
    if (key === '/done') return ok({ status: 'Succeeded' })
    if (key.endsWith('/providers')) return ok(providers)
    if (key.endsWith('/resources')) return ok({ value: [] })
    if (method === 'DELETE') {
      stored.delete(key)
      return answer(202, undefined, polling)
    }
    if (method === 'PUT') {
      const sent = JSON.parse(body)
      const properties = { ...sent.properties, provisioningState: 'Succeeded' }
      stored.set(key, { ...sent, id, name: id.split('/').at(-1), properties })
      return ok(stored.get(key), polling)
    }
    return stored.has(key) ? ok(stored.get(key)) : answer(404, { error: { code: 'NotFound', message: 'Not found.' } })
  }

  const listener = listenerFor(await controlPlaneApp(Object.assign(engine, { handle })))
  const port = await openPort('127.0.0.1', 0, await loadCertificates(), {
    onRequest: (request, response) => listener(request, response, { origin: `https://${request.headers.host}` }),
    onConnect: (_request, _socket, _connection, serve) => serve({ hostname: 'management.azure.com', port: 443 }),
    onRejectedCertificate() {},
  })
  return { url: `http://127.0.0.1:${port.number}`, close: port.close }
}
