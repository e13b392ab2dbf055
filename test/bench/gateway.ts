// Traffic through a gateway against a bare reverse proxy, both in front of one back end, and what routes add to a write.
import { clientOf } from './support/client.ts'
import { medians } from './support/figures.ts'
import { baseline, cpuSeconds, serveArguments, withServers } from './support/processes.ts'
import { rates } from './support/rates.ts'
import { putGroups, serviceId } from './support/resources.ts'

const REQUESTS = 2000
const against = 'bare Fastify proxy'
const BACK_END = `require('node:http').createServer((request, response) => response.end('{"count":7}'))
  .listen(0, '127.0.0.1', function () { console.log('http://127.0.0.1:' + this.address().port) })`
const WITH_EXPRESSIONS = `<rate-limit-by-key calls="999999999" renewal-period="60" counter-key="@(context.Request.IpAddress)" />
  <set-header name="x-caller"><value>@(context.Request.Headers.GetValueOrDefault("User-Agent", "none").ToUpper())</value></set-header>`

const callOf = (api: string) => [Buffer.from(`GET /${api}/items0/7 HTTP/1.1\r\nhost: apim-g.azure-api.net\r\n\r\n`)]

function importing(name: string, operations: number, url = 'https://back.example') {
  const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }]
  const paths = Array.from({ length: operations }, (_, index) => [`/items${index}/{id}`, { get: { parameters } }])
  const document = { openapi: '3.0.1', info: { title: name }, servers: [{ url }], paths: Object.fromEntries(paths) }
  const properties = {
    path: name,
    subscriptionRequired: false,
    format: 'openapi+json',
    value: JSON.stringify(document),
  }
  return ['PUT', `${serviceId('g')}/apis/${name}`, { properties }] as const
}

async function putApi(client, name: string, inbound: string) {
  const sections = `<inbound><base />${inbound}</inbound><backend><base /></backend><outbound><base /></outbound>`
  const properties = { format: 'rawxml', value: `<policies>${sections}</policies>` }
  await client.call(...importing(name, 100))
  await client.call('PUT', `${serviceId('g')}/apis/${name}/policies/policy`, { properties })
}

/** Milliseconds of CPU for each operation of an import that moves the API's route. */
async function importCosts(emulator) {
  const client = await clientOf(emulator, 1)
  let revision = 0
  const cost = (operations: number) => async () => {
    const call = importing(`size${operations}`, operations, `https://back${++revision}.example`)
    return (1000 * (await cpuSeconds(emulator, () => client.call(...call)))) / operations
  }
  const [value, small] = await medians(3, cost(5000), cost(500))
  return { value, baseline: small, against: '500 operations', unit: 'ms of CPU' }
}

export default function gateway() {
  return withServers([['-e', BACK_END]], async ({ port }) => {
    const url = `http://127.0.0.1:${port}`
    const commands = [
      [...serveArguments(), '--backend', `back.example=${url}`],
      [...(await baseline('bare-proxy')), url],
    ]
    return withServers(commands, async (emulator, bare) => {
      const client = await clientOf(emulator)
      await putGroups(client, ['g'])
      await putApi(client, 'plain', '')
      await putApi(client, 'busy', WITH_EXPRESSIONS)
      const plain = await rates([emulator, bare], callOf('plain'), REQUESTS)
      const busy = await rates([emulator, bare], callOf('busy'), REQUESTS)
      return [
        { name: 'Gateway, pass-through', ...plain('clock'), against, atLeast: 0.6 },
        { name: 'Gateway, pass-through, by CPU time', ...plain('cpu'), against, atLeast: 0.6 },
        { name: 'Gateway, a rate limit and two expressions, by CPU time', ...busy('cpu'), against },
        { name: 'Import of 5,000 operations, for each', ...(await importCosts(emulator)), atMost: 2 },
      ]
    })
  })
}
