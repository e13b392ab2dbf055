/** Calls a service's own host. An object is sent as JSON; a JSON answer comes back parsed. */
export async function callHost(azure, method, address, body = undefined, headers = { authorization: 'Bearer any' }) {
  const { origin, hostname, pathname, search } = new URL(address)
  const bytes = body === undefined ? undefined : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body))
  const answer = await azure.engine.dataPlaneFor(hostname)({
    method,
    origin,
    url: pathname + search,
    headers,
    body: bytes,
  })
  const isJson = typeof answer.body === 'object' && !Buffer.isBuffer(answer.body)
  return { ...answer, body: isJson ? JSON.parse(JSON.stringify(answer.body)) : answer.body?.toString() }
}
