// One large job against many small ones with as many items in all. If cost grows in step, an item costs the same in both.
import { GATEWAY, gatewayBody, listener, putGatewayGround, rule } from '../services/network/delivery/support.ts'
import { type Client, clientOf } from './support/client.ts'
import { inTurns, median } from './support/figures.ts'
import { cpuSeconds, serveArguments, withServers } from './support/processes.ts'
import { FAMILIES, groupId, inGroup, network, putGroups, serviceId } from './support/resources.ts'

const times = (count: number, itemAt) => Array.from({ length: count }, (_, index) => itemAt(index))
const prefixAt = (index: number) => `10.${index >> 8}.${index & 255}.0/24`
const networkIn = (group: string) => inGroup(group, 'Network/virtualNetworks/large')
/** The tests' gateway is in the group `rg`, and its address has a label that must be unique. */
const movedTo = (group: string, value) =>
  JSON.parse(JSON.stringify(value).replaceAll('/rg/', `/${group}/`).replace('Label":"front', `$&-${group}`))

function openApi(size: number) {
  // Terse, so that 50,000 stay under Azure's 4 MB.
  const get = { responses: { 200: { description: 'OK' } } }
  const paths = Object.fromEntries(times(size, (index) => [`/i${index}`, { get }]))
  return JSON.stringify({ openapi: '3.0.1', info: { title: 'Large', version: '1' }, paths })
}

/** Creates a resource, writes it again and reads it. */
const writtenTwice = (resourceOf) => async (client: Client, group: string, size: number) => {
  const [id, body] = resourceOf(group, size)
  for (const sent of [body, body]) await client.call('PUT', id, sent)
  await client.call('GET', id)
}

/** The largest sizes of a network and a gateway are Azure's limits. */
const JOBS = [
  {
    name: 'subnets in one write',
    sizes: [100, 1000, 3000],
    items: 6000,
    work: writtenTwice((group, size) => [networkIn(group), network(...times(size, prefixAt))]),
  },
  {
    name: 'subnets, one by one',
    sizes: [100, 1000, 3000],
    items: 6000,
    prepare: (client: Client, group: string) => client.call('PUT', networkIn(group), network()),
    work: (client: Client, group: string, size: number) =>
      client.load(size, (index) => [
        'PUT',
        `${networkIn(group)}/subnets/s${index}`,
        { properties: { addressPrefix: prefixAt(index) } },
      ]),
  },
  {
    name: 'listeners of a gateway',
    sizes: [20, 200],
    items: 2000,
    prepare: (client: Client, group: string) =>
      putGatewayGround({ put: (...sent) => client.call('PUT', ...movedTo(group, sent)) }),
    work: writtenTwice((group, size) => {
      const httpListeners = times(size, (index) => listener(`site${index}`, { hostName: `site${index}.example` }))
      const requestRoutingRules = times(size, (index) => rule(`site${index}`, index + 1))
      return movedTo(group, [GATEWAY, gatewayBody({ httpListeners, requestRoutingRules })])
    }),
  },
  {
    name: 'operations in an import',
    sizes: [500, 5000, 50_000],
    items: 50_000,
    work: writtenTwice((group, size) => [
      `${serviceId(group)}/apis/large`,
      { properties: { path: 'large', format: 'openapi+json', value: openApi(size) } },
    ]),
  },
  {
    name: "resources in a group's deletion",
    sizes: [100, 1000, 10_000],
    items: 10_000,
    prepare(client: Client, group: string, size: number) {
      const families = Object.values(FAMILIES)
      return client.load(size, (index) => families[index % families.length](group, `r${index}`))
    },
    work: (client: Client, group: string) => client.call('DELETE', groupId(group)),
  },
]

/** For each item, in a fresh server: the CPU time of the work, and how far the process's resident memory rose. */
function costs(job, size: number) {
  return withServers([serveArguments()], async (server) => {
    const client = await clientOf(server)
    const groups = times(job.items / size, (index) => `g${index}`)
    const before = await server.usage()
    await putGroups(client, groups)
    for (const group of groups) await job.prepare?.(client, group, size)
    const cpu = await cpuSeconds(server, async () => {
      for (const group of groups) await job.work(client, group, size)
    })
    const risen = (await server.usage()).rss - before.rss
    return { time: (cpu * 1e6) / job.items, memory: risen / 1000 / job.items }
  })
}

async function medianCosts(job, size: number) {
  const [rounds] = await inTurns(3, () => costs(job, size))
  return { time: median(rounds.map(({ time }) => time)), memory: median(rounds.map(({ memory }) => memory)) }
}

export default async function* jobs() {
  for (const job of JOBS) {
    let smaller: { time: number; memory: number; label: string } | undefined
    for (const size of job.sizes) {
      const own = { ...(await medianCosts(job, size)), label: size.toLocaleString('en-US') }
      for (const [what, unit] of smaller ? Object.entries({ time: 'µs', memory: 'KB' }) : []) {
        const name = `${own.label} ${job.name}: ${what} for each`
        yield { name, unit, value: own[what], baseline: smaller[what], against: smaller.label, atMost: 1.5 }
      }
      smaller = own
    }
  }
}
