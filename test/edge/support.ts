import { once } from 'node:events'
import http from 'node:http'
import net from 'node:net'
import { text } from 'node:stream/consumers'
import tls from 'node:tls'
import { BEFORE_ALL_RETIREMENTS } from '../../server/arm/calendar.ts'
import { startEmulator } from '../../server/emulator/start.ts'

/** An emulator that closes with the test, with the notices that it gave and its CAs. */
export async function started(t, options = {}) {
  const notices = []
  const emulator = await startEmulator({
    date: BEFORE_ALL_RETIREMENTS,
    onNotice: (line) => notices.push(line),
    ...options,
  })
  t.teardown(() => emulator.close())
  const port = Number(new URL(emulator.url).port)
  const pem = async (name) => (await send(dial(port), { path: `/_fauxzure/${name}` })).text
  return { emulator, notices, port, ca: await pem('ca.pem'), customDomainCa: await pem('custom-domain-ca.pem') }
}

export const dial = (port, host = '127.0.0.1') => net.connect(port, host)

/** Sends one request on a socket, exactly as given. */
export async function send(socket, { host = 'localhost', headers = {}, body = undefined, ...options }) {
  const request = http.request({ ...options, createConnection: () => socket, headers: { host, ...headers } })
  const [response] = await once(request.end(body), 'response')
  const content = await text(response)
  socket.destroy()
  const json = content && /json/.test(response.headers['content-type']) ? JSON.parse(content) : undefined
  return { status: response.statusCode, headers: response.headers, text: content, json }
}

export async function connect(socket, authority, headers = {}) {
  const request = http.request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
  const [response] = await once(request.end(), 'connect')
  return { status: response.statusCode, reason: response.statusMessage, socket }
}

export async function secure(socket, options) {
  const secured = tls.connect({ socket, ...options })
  await once(secured, 'secureConnect')
  return secured
}

/** Calls an HTTPS URL as a client with the emulator as its proxy does. */
export async function viaProxy({ port, ca }, address, options = {}) {
  const { hostname, pathname, search } = new URL(address)
  const { socket } = await connect(dial(port), `${hostname}:443`)
  return send(await secure(socket, { ca, servername: hostname }), {
    host: hostname,
    path: pathname + search,
    ...options,
  })
}

/** A local server that notes what it is asked. It also takes CONNECT, and then answers inside the tunnel itself. */
export async function mockServer(t, respond = (_request, response) => response.end('from the mock')) {
  const seen = []
  const server = http.createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`)
    respond(request, response)
  })
  server.on('connect', (request, socket) => {
    seen.push(`CONNECT ${request.url} ${request.headers['proxy-authorization'] ?? ''}`.trim())
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\ntunnelled'))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return { seen, port: server.address().port, url: `http://127.0.0.1:${server.address().port}` }
}

/** Makes a mock this process's own proxy, so that whatever the emulator forwards goes there and nowhere else. */
export async function mockUpstream(t, respond = undefined) {
  const upstream = await mockServer(t, respond)
  const before = { ...process.env }
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name]
  process.env.https_proxy = upstream.url.replace('//', '//me:p%40ss@')
  process.env.http_proxy = upstream.url
  t.teardown(() => {
    delete process.env.https_proxy
    delete process.env.http_proxy
    Object.assign(process.env, before)
  })
  return upstream
}
