// What one request costs in a cloud of 50,000 resources, against the same request in a cloud of 100.
import { type Call, type Client, clientOf } from './support/client.ts'
import { medians } from './support/figures.ts'
import { cpuSeconds, serveArguments, withServers } from './support/processes.ts'
import { FAMILIES, fill, inGroup, serviceId } from './support/resources.ts'

const [SMALL, LARGE] = [100, 50_000]
const ROUNDS = 15
const WARM_UP_ROUNDS = 5
const COUNT = 300
/** So many of each family are in the first group of every cloud. */
const IN_FIRST_GROUP = SMALL / Object.keys(FAMILIES).length

let serial = 0
const read = (path: string): Call => ['GET', path]
const existing = (index: number) => `r${index % IN_FIRST_GROUP}`
const each = (callAt: (index: number) => Call) => (client: Client) => client.load(COUNT, callAt)
const byFamily = (workOf) => Object.entries(FAMILIES).map(([name, put]) => [name, workOf(put)])

const KINDS = {
  read: byFamily((put) => each((index) => read(put('g0', existing(index))[1]))),
  update: byFamily((put) => each((index) => put('g0', existing(index), serial++))),
  'create and delete': byFamily((put) => async (client: Client) => {
    for (let done = 0; done < COUNT; done += IN_FIRST_GROUP) {
      const batch = serial++
      await client.load(IN_FIRST_GROUP, (index) => put('g0', `new${batch}-${index}`))
      await client.load(IN_FIRST_GROUP, (index) => ['DELETE', put('g0', `new${batch}-${index}`)[1]])
    }
  }),
  'page of a list': [
    ['public IPs', each(() => read(`${inGroup('g0', 'Network/publicIPAddresses')}?$top=10`))],
    ['APIs', each(() => read(`${serviceId('g0')}/apis?$top=10`))],
  ],
  'control API read': [
    ['one resource', each((index) => ['GET', `/_fauxzure/resources?id=${FAMILIES.API('g0', existing(index))[1]}`])],
    ['newest requests', each(() => ['GET', '/_fauxzure/requests?limit=10'])],
    ['newest changes', each(() => ['GET', '/_fauxzure/changes?limit=10'])],
  ],
}

async function compare(layout: string, groupCount: number, servers) {
  const clients: Client[] = await Promise.all(servers.map((server) => clientOf(server)))
  const groups = Array.from({ length: groupCount }, (_, index) => `g${index}`)
  const warmUp = async (client: Client) => {
    await fill(client, ['g0'], SMALL)
    // Filling the large cloud has warmed its code, so the small one gets work too.
    for (const [, work] of KINDS['create and delete'])
      for (let round = 0; round < WARM_UP_ROUNDS; round++) await work(client)
  }
  await Promise.all([fill(clients[0], groups, LARGE), warmUp(clients[1])])
  const figures = []
  for (const [kind, cases] of Object.entries(KINDS)) {
    const measured = []
    for (const [name, work] of cases) {
      const costs = servers.map((server, at) => async () => (await cpuSeconds(server, () => work(clients[at]))) / COUNT)
      const [value, baseline] = (await medians(ROUNDS, ...costs)).map((cost) => cost * 1e6)
      measured.push({ name: `50,000 in ${layout}: ${kind} (worst: ${name})`, value, baseline })
    }
    const [worst] = measured.sort((first, second) => second.value / second.baseline - first.value / first.baseline)
    figures.push({ ...worst, unit: 'µs', against: `${SMALL} resources`, atMost: 1.5 })
  }
  return figures
}

export default async function* growth() {
  for (const [layout, groupCount] of [
    ['one group', 1],
    [`${LARGE / SMALL} groups`, LARGE / SMALL],
  ] as const) {
    yield* await withServers([serveArguments(), serveArguments()], (...servers) => compare(layout, groupCount, servers))
  }
}
